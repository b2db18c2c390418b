"""Who exists, who lives or works with whom, and what changes in their lives."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from benchmarks.retailer.dice import Dice
from benchmarks.retailer.pools import Address, Pools


@dataclass
class Changing:
    """A value that may be replaced once."""

    first: str | Address
    second: str | Address | None = None
    changed_at: datetime | None = None

    def at(self, moment: datetime) -> str | Address:
        return self.second if self.changed_at and moment >= self.changed_at else self.first


@dataclass
class Place:
    """A home or an office."""

    address: Changing
    phone: str | None


@dataclass(eq=False)
class Person:
    number: int
    given: str
    nickname: str
    family: Changing
    email: Changing
    other_email: str
    mobile: Changing
    home: Place
    office: Place | None = None
    partner: Person | None = field(default=None, repr=False)
    quirks: set[str] = field(default_factory=set)


def populate(dice: Dice, pools: Pools) -> list[Person]:
    people: list[Person] = []
    while len(people) < dice.retailer.people:
        people += _household(dice, pools, len(people))
    _fill_offices(dice, pools, people)
    _recycle_emails(dice, people)
    return people


def _household(dice: Dice, pools: Pools, first_number: int) -> list[Person]:
    home = Place(Changing(pools.address()), pools.phone() if dice.rolls("landline") else None)
    home_quirks: set[str] = set()
    if dice.rolls("moved", home_quirks):
        home.address = Changing(home.address.first, pools.address(), dice.moment())
    members: list[Person] = []

    def join(given: str, family: str, quirks: set[str]) -> Person:
        members.append(_person(dice, pools, first_number + len(members), given, family, home))
        members[-1].quirks |= quirks | home_quirks
        return members[-1]

    family = pools.family_name()
    head = join(pools.given_name(), family, set())
    if dice.rolls("partner"):
        partner = join(
            pools.given_name(), pools.family_name() if dice.rolls("own_family_name") else family, set()
        )
        head.partner, partner.partner = partner, head
        if dice.rolls("shared_email", head.quirks):
            partner.email = head.email
            partner.quirks = partner.quirks - {"changed_email"} | head.quirks & {
                "shared_email",
                "changed_email",
            }
    if dice.rolls("grown_child"):
        quirks: set[str] = set()
        join(head.given if dice.rolls("named_after_parent", quirks) else pools.given_name(), family, quirks)
    return members


def _person(dice: Dice, pools: Pools, number: int, given: str, family: str, home: Place) -> Person:
    quirks: set[str] = set()

    def changing(event: str, first: str, second: str) -> Changing:
        return Changing(first, second, dice.moment()) if dice.rolls(event, quirks) else Changing(first)

    family_name = changing("changed_family_name", family, pools.family_name())
    email = changing("changed_email", pools.email(given, family), pools.email(given, family))
    mobile = changing("changed_mobile", pools.phone(), pools.phone())
    other_email = pools.email(given, family)
    return Person(
        number, given, pools.nickname(given), family_name, email, other_email, mobile, home, quirks=quirks
    )


def _fill_offices(dice: Dice, pools: Pools, people: list[Person]) -> None:
    workers = [person for person in people if dice.rolls("office_worker")]
    count = 1 + len(workers) // dice.retailer.colleagues_per_office
    offices = [Place(Changing(pools.address()), pools.phone()) for _ in range(count)]
    for worker in workers:
        worker.office = dice.choice(offices)


def _recycle_emails(dice: Dice, people: list[Person]) -> None:
    strangers = [person for person in people if not person.email.changed_at and not person.partner]
    dice.shuffle(strangers)
    for person in [person for person in people if person.email.changed_at]:
        if "shared_email" not in person.quirks and strangers and dice.rolls("recycled_email", person.quirks):
            stranger = strangers.pop()
            # Providers hold a closed mailbox back for some months.
            released_at = person.email.changed_at + timedelta(days=90)
            stranger.email = Changing(stranger.email.first, person.email.first, released_at)
            stranger.quirks.add("recycled_email")
