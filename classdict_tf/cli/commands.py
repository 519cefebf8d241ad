"""The table of commands."""

from typing import NamedTuple


class Command(NamedTuple):
    """The module in this package has `define_flags(name, values)` and `main(name, values)`."""

    module: str
    summary: str
    common_flags: str  # `--help` shows these, in this order. `--helpfull` shows all.


_ENGINE = "engine_url ctranslate2_model translate_command"
SECTIONS = {
    "Building a dictionary": {
        "run": Command(
            "run",
            "Build a dictionary and a classifier for your names and your engine.",
            f"work_dir names text {_ENGINE} corpus",
        ),
        "build_dictionary": Command(
            "build_dictionary",
            "Add names to the dictionary, or export it for review or for another tool.",
            "work_dir names text output format",
        ),
        "find_names": Command(
            "find_names",
            "List the names in a Japanese text that the dictionary lacks.",
            "work_dir text output min_count",
        ),
        "retrain": Command(
            "retrain", "Train the classifier again on reviewed names and new text.", "work_dir text"
        ),
    },
    "Translating": {
        "translate": Command(
            "translate",
            "Translate a file, or the lines of standard input.",
            "work_dir input output dictionary explain unlisted_names honorifics",
        ),
        "repair": Command(
            "repair",
            "Mend the names in a translation that any system has made.",
            "text translation dictionary work_dir explain input output",
        ),
        "preview": Command(
            "preview",
            "Show how one name translates under each of its likeliest classes.",
            "work_dir name text dictionary",
        ),
        "compare": Command(
            "compare",
            "Show the lines of standard input that two dictionaries translate differently.",
            "work_dir old dictionary",
        ),
        "check": Command(
            "check",
            "Report how well the dictionary works on your own text.",
            "work_dir text reference dictionary max_failures",
        ),
        "serve_translation": Command(
            "serve_translation",
            "Translate over HTTP, with the same API as DeepL.",
            "work_dir host port key_file dictionary",
        ),
    },
    "Single stages of `run`": {
        "extract": Command(
            "stage",
            "Find the names in a parallel corpus, and choose the examples to label.",
            "work_dir corpus known_names max_examples",
        ),
        "train_mt": Command(
            "stage", "Train the built-in phrase-based engine on the corpus.", "work_dir corpus"
        ),
        "stand_ins": Command(
            "stage",
            "Find the words that your engine translates reliably for each class.",
            f"work_dir {_ENGINE} classes",
        ),
        "label": Command(
            "stage",
            "Label each example with the class that gives the best translation.",
            f"work_dir corpus {_ENGINE}",
        ),
        "embed": Command(
            "stage",
            "Train word2vec, or import your own word vectors.",
            "work_dir embedding_text vectors",
        ),
        "train": Command("stage", "Train the classifier.", "work_dir model text epochs"),
        "export": Command("stage", "Export the classifier as a SavedModel.", "work_dir"),
    },
    "Serving the classifier": {
        "serve": Command(
            "serve",
            "Serve the exported classifier over gRPC, as TF Serving does.",
            "model_base_path host port",
        ),
        "predict": Command(
            "predict",
            "Classify names on a server. A line is a sentence, a tab and a name in it.",
            "server model_name",
        ),
    },
    "Translating ambiguous words": {
        "word_train": Command(
            "word_train",
            "Train a model that chooses the English of ambiguous words.",
            "work_dir memory examples words corpus held_out",
        ),
        "word_translate": Command(
            "word_translate",
            "Choose the English of a word in each sentence of standard input.",
            "work_dir headword abstain ask_engine",
        ),
        "word_evaluate": Command(
            "word_evaluate", "Measure the accuracy of word translation.", "work_dir test ask_engine"
        ),
    },
    "Research": {
        "evaluate": Command(
            "evaluate",
            "Rerun the paper's experiment: does a dictionary help this engine?",
            f"work_dir corpus {_ENGINE} folds",
        ),
        "decode": Command(
            "decode",
            "Decode tokenised lines from standard input with a Moses model.",
            "moses_ini scores alignments",
        ),
        "ribes": Command(
            "ribes", "Score tokenised translations with RIBES.", "reference hypothesis per_sentence"
        ),
    },
}
COMMANDS = {name: command for section in SECTIONS.values() for name, command in section.items()}
