# `make bento` builds this. The bento holds code only: run it with COREFLOOP_WORKSPACE naming a
# mounted workspace, whose champion it serves.
service: corefloop_services.service:Corefloop
name: corefloop
include:
  - corefloop_services/
exclude:
  - __pycache__/
python:
  lock_packages: false
  wheels:
    - dist/corefloop-*.whl
docker:
  python_version: "3.11"
  system_packages: [git]
