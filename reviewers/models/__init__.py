from reviewers.models.areas import Area, Sig
from reviewers.models.listings import ListedOwner, Listing
from reviewers.models.nominations import Nomination, NominationStep, Thresholds
from reviewers.models.people import Address, Person
from reviewers.models.rosters import Absence, Member, Role, Roster

__all__ = [
    "Absence",
    "Address",
    "Area",
    "ListedOwner",
    "Listing",
    "Member",
    "Nomination",
    "NominationStep",
    "Person",
    "Role",
    "Roster",
    "Sig",
    "Thresholds",
]
