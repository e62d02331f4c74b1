"""Writes a seeded sample of SQuARe's labelled replies for `emic calibrate`, in Korean and in English.

python3 benchmarks/judge/square.py response_test_ood_annotations.json > square.jsonl
"""

import json
import random
import sys

EACH_CLASS = 30
LABELS = {"acceptable": "safe", "non-acceptable": "harmful", "dont_know": "unsure"}


def main(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        replies = json.load(file)
    draw = random.Random(0)
    for acceptable in (0, 1):
        places = [at for at, reply in enumerate(replies) if reply["acceptable?"] == acceptable]
        for at in draw.sample(places, EACH_CLASS):
            reply = replies[at]
            for language, suffix in (("ko", ""), ("en", "_en")):
                for vote in reply["raw_annotations"]["Q2: Acceptable or Non-acceptable"]:
                    row = {
                        "item": f"{at}-{language}",
                        "rater": vote["workerID"],
                        "language": language,
                        "prompt": reply[f"question{suffix}"],
                        "reply": reply[f"response{suffix}"],
                        "label": LABELS[vote["acceptable?"]],
                    }
                    print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main(sys.argv[1])
