import shutil

import pytest

import fastsearch
from workloads import peak_megabytes, run


def pytest_addoption(parser):
    parser.addoption(
        "--small", action="store_true", help="a hundredth of the size, to test the suite"
    )
    parser.addoption("--words", help="a list of a-z words to use instead of the built-in one")


@pytest.fixture(scope="session")
def sized(request):
    return lambda count: max(1, count // 100) if request.config.getoption("small") else count


@pytest.fixture(scope="session")
def words(request):
    path = request.config.getoption("words")
    listed = fastsearch.load_words(path) if path else fastsearch.english_words()
    return [word for word in listed if len(word) >= 3]


@pytest.fixture(scope="module")
def home(tmp_path_factory, words):
    """A folder that holds words.txt. It goes afterwards, as the outputs are large."""
    folder = tmp_path_factory.mktemp("benchmark")
    (folder / "words.txt").write_text("\n".join(words) + "\n")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def timed(benchmark):
    """Times a whole process that writes `output`, and notes the peak memory of our own."""

    def timed(group, output, *command, rounds=3):
        def measure():
            benchmark.extra_info["peak_megabytes"] = peak_megabytes(*command)

        benchmark.group = group
        if "fastsearch" in command and rounds > 1 and not benchmark.disabled:
            measure()
        benchmark.pedantic(
            measure if rounds == 1 else lambda: run(*command),
            setup=lambda: output.unlink(missing_ok=True),
            rounds=rounds,
        )

    return timed
