from reviewers.models.areas import Area, Sig
from reviewers.models.nominations import Nomination
from reviewers.models.people import Address, Person
from reviewers.models.rosters import Absence, Member, Role, Roster

__all__ = ["Absence", "Address", "Area", "Member", "Nomination", "Person", "Role", "Roster", "Sig"]
