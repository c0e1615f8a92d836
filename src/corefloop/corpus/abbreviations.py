"""English abbreviations, by what their full stop says about the end of a sentence."""

from corefloop.common.words import word_set

# A name or an example follows these, so their stop never ends a sentence.
LEADING = word_set(
    "mr mrs ms messrs mme mlle dr prof rev hon gen col capt lt sgt sen rep gov mt "
    "v vs cf viz e.g i.e attn"
)
# Ordinary words too. They are abbreviations where a number follows.
BEFORE_A_NUMBER = word_set(
    "no nos nr art arts sec secs sect para paras par cl ch chap sch ex exh fig figs vol p pp "
    "pt reg regs s ss tel ext est ser pat id op jan feb mar apr jun jul aug sep sept oct nov dec"
)
# These may stand inside a sentence or at its end.
OTHERS = word_set(
    "inc ltd co corp pty pte pvt bhd sdn cie bros assn mfg intl dept univ jr sr esq "
    "st ste ave av blvd rd hwy bldg fl etc al seq approx incl excl "
    "cal civ crim proc stat supp fed ct app cir dist ann comm bus lab ins evid pub cong sess treas"
)
WORDS_TOO = word_set("app bus lab pub fed rep Ann Al")
# Things that are numbered by a letter, which is then no initial: "Schedule B."
LETTERED = word_set(
    "schedule exhibit annex annexure appendix attachment addendum party class series part "
    "section article clause paragraph plan phase type form table figure grade tier lot unit"
)
# With a capital, these begin a sentence after an abbreviation, and never continue a name.
OPENING_WORDS = word_set(
    "the this that these those it its he she his her they their we our you your i my there "
    "each any all no neither either such both in on at by for if when where unless upon as "
    "but however notwithstanding except subject nothing during after what who please"
)
