RULE = "code/swallowed-error"


def handling(handler, *, function="load", guarded="data = read()", caught="Exception"):
    return f"def {function}():\n    try:\n        {guarded}\n    except {caught}:\n        {handler}\n"


def test_says_which_function_drops_the_error_and_how(check):
    (finding,) = check({}, {"a.py": handling("return None")})

    assert finding.what.startswith("`load` catches any exception and goes on with `return None`")
    assert (finding.places[0].line, finding.places[0].end_line) == (4, 5)


def test_fires_on_every_broad_form(places):
    after = {
        "bare.py": handling("pass", caught=""),
        "named.py": handling("data = []", caught="(OSError, BaseException) as error"),
        "suppress.py": "from contextlib import suppress\nwith suppress(Exception):\n    data = read()\n",
    }

    assert places({}, after) == ["bare.py:4", "named.py:4", "suppress.py:2"]


def test_stays_quiet_where_the_error_is_handled_or_expected(places):
    after = {
        "narrow.py": handling("pass", caught="KeyError"),
        "raises.py": handling("raise"),
        "logs.py": handling("logger.exception('No data')"),
        "keeps.py": handling("last = problem", caught="Exception as problem"),
        "answers.py": handling("return reply('invalid input', 400)"),
        "other_way.py": handling("data = read_slowly()"),
        "logging.py": handling("pass", guarded="used = measure(); logger.info(used)"),
        "statistic.py": handling("pass", guarded="sent_bytes = len(dump(data))"),
        "plain.py": handling("pass", guarded="self.data = data"),
        "meant.py": handling("pass  # Best effort."),
        "finalizer.py": handling("pass", function="__del__"),
        "cleans.py": handling("pass", guarded="await stream.close()"),
        "optional.py": handling("pass", guarded="import ujson"),
        "probe.py": handling("return False", function="has_gpu"),
        "tests/test_a.py": handling("pass"),
    }

    assert places({}, after) == []


def test_only_a_handler_that_the_change_adds_counts(places):
    padding = "".join(f"value_{number} = {number}\n" for number in range(40))
    before = {"edited.py": handling("pass"), "origin.py": padding + handling("return 0", function="old")}
    after = {
        "edited.py": handling("return 1", guarded="data = fetch()") + handling("pass", function="fresh"),
        "origin.py": padding,
        "target.py": handling("return 0", function="renamed"),
    }

    assert places(before, after) == ["edited.py:9"]


def test_a_handler_that_is_widened_is_new(places):
    assert places({"a.py": handling("pass", caught="KeyError")}, {"a.py": handling("pass")}) == ["a.py:4"]


def test_a_copy_of_a_siblings_handler_is_not_new(places):
    text = handling("pass", guarded=f"data = read({'option, ' * 12})")

    assert places({"gpu.py": text}, {"npu.py": f"import npu\n{text}"}) == []


def test_a_log_line_that_was_never_reached_reported_nothing(places):
    before = {
        "dead.py": handling("return None\n        logger.warning('lost')"),
        "live.py": handling("logger.warning('lost')\n        return None"),
    }

    assert places(before, dict.fromkeys(before, handling("return None"))) == ["live.py:4"]


def test_a_handler_may_move_into_a_helper_with_its_fallback(places):
    old = handling("data = None", guarded="data = import_module(name).version")
    caller = "def load():\n    data = find()\n"
    after = {
        "same.py": handling("return None", function="find") + caller,
        "other.py": handling("return 0", function="find") + caller,
    }

    assert places(dict.fromkeys(after, old), after) == ["other.py:4"]


def test_stays_quiet_on_a_caption_and_on_a_look_that_answers_no(places):
    after = {
        "caption.py": handling("description = 'A tool'"),
        "look.py": handling("return False", guarded="kind = value.kind.lower()"),
        "setting.py": handling("backend = 'cpu'"),
        "write.py": handling("return False", guarded="self.data = read()"),
    }

    assert places({}, after) == ["setting.py:4", "write.py:4"]


def test_stays_quiet_on_a_waiver_of_this_very_point_and_on_device_queries(places):
    def marked(comment):
        return handling("pass").replace("Exception:", f"Exception:  # {comment}")

    after = {
        "benchmarks/run.py": marked("noqa: BLE001"),
        "device.py": handling("pass", guarded="major = cuda.get_device_capability()[0]"),
        "device_and_work.py": handling("pass", guarded="data = read(cuda.current_device())"),
        "other_waiver.py": marked("noqa: E501"),
        "pylint.py": marked("pylint: disable=broad-exception-caught"),
        "ruff.py": marked("noqa: E501, BLE001"),
    }

    assert places({}, after) == ["benchmarks/run.py:4", "device_and_work.py:4", "other_waiver.py:4"]
