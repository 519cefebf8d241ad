"""Matching output to input by check lines, on made-up output with no program behind it."""

import random

from classdict_tf.engines import check_lines
from classdict_tf.engines.check_lines import CHECK_LINES


def test_no_answer_between_check_lines_is_another_lines():
    chance = random.Random(1)
    checks = dict(zip(CHECK_LINES, ["A blue cat", "Red snow", "Green horse", "Moon"], strict=True))
    trusted = 0
    for _ in range(3000):
        lines = [str(number) for number in range(chance.choice([1, 2, 5, 40]))]
        output = [checks.get(line, line) for line in check_lines.with_checks(lines)]
        for _ in range(faults := chance.randrange(4)):
            at = chance.randrange(len(output) + 1)
            if chance.random() < 0.5:
                del output[at : at + chance.choice([1, 1, 2, 8])]
            else:
                output.insert(at, chance.choice(["Note", "", *output[at - 1 : at]]))
        matcher = check_lines.Matcher(lines, list(checks.values()))
        for line in output:
            matcher.add(line)
        answers = matcher.answers()
        assert all(answer in (line, "Note", "") for line, answer in answers.items()), output
        assert faults or len(answers) == len(lines)
        trusted += len(answers) / len(lines)
    assert trusted > 1500


def test_no_repeat_of_recent_output_gives_a_line_anothers_answer():
    chance = random.Random(2)
    for _ in range(3000):
        batches = [[f"{b}.{n}" for n in range(chance.choice([1, 2, 4, 5, 8]))] for b in range(4)]
        output = [line for b in range(4) for line in check_lines.with_checks(batches[b], b)]
        at = chance.randint(1, len(output))
        output[at:at] = output[chance.randrange(at) : at]
        unread = iter(output)
        for number, lines in enumerate(batches):
            matcher = check_lines.Matcher(lines, CHECK_LINES, number)
            for line in unread:
                if line.startswith(f"{number + 1}."):  # The next batch has not been sent yet.
                    break
                matcher.add(line)
                if matcher.has_reached_end:
                    break
            assert all(line == answer for line, answer in matcher.answers().items()), output
            if not matcher.has_reached_end:
                break
