"""Made-up ids, the same as in the payloads."""

TEAM = "T0DEN000001"
BOT_USER, BOT_ID = "U0BEARBOT01", "B0BEAR00001"
BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-made-up", "xapp-made-up", "made-up-secret"

MIRA, OTTO, PAT = "U0MIRA00001", "U0OTTO00001", "U0PAT000001"
READER, SECOND_READER = "U0READER001", "U0READER002"
ADMIN = "U0ADMIN0001"
OTHER_BOT, OUTSIDER = "U0OTHERBOT1", "U0OUTSIDER1"

ENTERPRISE, SISTER_TEAM = "E0DENS00001", "T0SISTER001"
WANDA, WALT, WILMA = "W0WANDA0001", "W0WALT00001", "W0WILMA0001"
"""On Enterprise Grid: of this workspace, of its sister, and of another organisation."""

BEARS, REVIEW = "C0BEARS0001", "C0REVIEW001"
RANDOM = "C0RANDOM001"
"""The bot is not in this one."""


def is_user(id):
    return id[0] in "UW"


def team_of(user):
    return {WALT: SISTER_TEAM, WILMA: "T0ELSEWHERE", OUTSIDER: "T0ELSEWHERE"}.get(user, TEAM)


def dm(user):
    return "D0MIRABOT01" if user == MIRA else f"D{user[1:]}"
