README = "README.md"
SUMMARY = "SUMMARY.md"
ACTION_ITEMS = "ACTION_ITEMS.md"
REVIEW = "REVIEW.md"
STARTER = "test_starter.py"

TITLES = {
    README: "Start here",
    SUMMARY: "Summary",
    ACTION_ITEMS: "Action items",
    REVIEW: "Review",
    STARTER: "Test starter",
}
