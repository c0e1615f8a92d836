# `make bento` builds the wheel, then this. The bento holds code only: run it with
# COREFLOOP_WORKSPACE naming a mounted workspace, whose champion it serves.
service: corefloop_services.service:Corefloop
name: corefloop
include:
  - corefloop_services/
  - wheels/
exclude:
  - __pycache__/
python:
  lock_packages: false
  packages:
    - ./wheels/corefloop-0.1.0-py3-none-any.whl
docker:
  python_version: "3.11"
  system_packages: [git]
