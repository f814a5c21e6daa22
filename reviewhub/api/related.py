from ninja import Router

router = Router(tags=["related pull requests"])
