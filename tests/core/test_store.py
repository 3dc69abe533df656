import copy
import io
import json
import os
import pickle
import subprocess
import sys
import traceback
import zlib
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import numpy as np
import pytest

import smt
from smt.align.formats.gold import accuracy, parse_gold, parse_links
from smt.core import store
from smt.core.errors import InputError, ModelError, OutputError, SmtError
from smt.translator.moses import write_phrase_table

TEXT = "totat nnat forat zorgat 12 arrat mat bat."
PAIR = "at-voon bichat zorgat dat.", "ok-voon ororok sprok."


def saved(path, number=1):
    store.save(path, "aligner", {"name": "é", "part": {"ids": np.arange(3) * number}})
    return path


def ids(path):
    with store.load(path, ["aligner"]) as (_, stored):
        return stored.part("part").array("ids", np.int64).tolist()


def test_saving_again_replaces_the_model_and_leaves_nothing_over(tmp_path):
    for number in (1, 2, 2):
        assert ids(saved(tmp_path / "a" / "model", number)) == [0, number, 2 * number]
    assert len(list((tmp_path / "a" / "model").iterdir())) == 2


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["numpy.save", "os.fsync", "pathlib.Path.replace"])
def test_a_failed_save_keeps_the_old_model_and_makes_no_new(tmp_path, monkeypatch, step, failure):
    def fail(*_, **__):
        raise failure

    old = saved(tmp_path / "old")
    monkeypatch.setattr(step, fail)
    for path in (old, tmp_path / "new"):
        with pytest.raises((OutputError, KeyboardInterrupt)):
            saved(path, 2)
    assert ids(old) == [0, 1, 2]
    assert list(tmp_path.iterdir()) == [old]


WRITER = """
import sys, numpy as np
from smt.core import store
print(flush=True), input()
for n in range(30):
    number = int(sys.argv[2]) + n % 2
    store.save(sys.argv[1], "aligner", {"part": {"ids": np.arange(3) * number}})
"""


def test_writers_at_once_leave_one_whole_model_and_a_reader_always_gets_one(tmp_path, corpora):
    saved(tmp_path)
    command = [sys.executable, "-c", WRITER, tmp_path]
    writers = [
        subprocess.Popen([*command, n], stdin=-1, stdout=-1, cwd=corpora.parent) for n in "124"
    ]
    assert all(writer.stdout.readline() for writer in writers)
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(writer.communicate, b"\n") for writer in writers]
        while not all(future.done() for future in running):
            assert ids(tmp_path) in [[0, n, 2 * n] for n in range(1, 6)]
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert ids(tmp_path)[1] in (2, 3, 5)
    assert len(list(tmp_path.iterdir())) == 2


def test_a_load_that_a_save_overtakes_gets_the_new_model(tmp_path, monkeypatch):
    def save_first(*arguments, **options):
        monkeypatch.undo()
        saved(tmp_path, 2)
        return np.lib.format.open_memmap(*arguments, **options)

    saved(tmp_path)
    monkeypatch.setattr(np.lib.format, "open_memmap", save_first)
    assert ids(tmp_path) == [0, 2, 4]


@pytest.mark.skipif(os.name != "posix", reason="removes a folder that has an open file")
def test_a_save_waits_its_turn_even_for_one_that_fails(tmp_path):
    with ThreadPoolExecutor() as pool:
        with store.locked(place := tmp_path / "new"):
            waiting = pool.submit(saved, place)
            assert not wait([waiting], 0.2).done
            (lock,) = place.iterdir()
            lock.parent.rename(tmp_path / "gone")
        assert ids(waiting.result()) == [0, 1, 2]


def test_loading_writes_nothing_and_waits_for_no_writer(tmp_path):
    with store.locked(saved(tmp_path)):
        before = tmp_path.stat().st_mtime_ns
        assert ids(tmp_path) == [0, 1, 2]
        assert tmp_path.stat().st_mtime_ns == before


def test_arrays_that_may_be_mapped_are_not_replaced_but_damaged_ones_are(tmp_path):
    (file,) = saved(tmp_path).rglob("*.npy")
    before = file.stat()
    assert os.path.samestat(next(saved(tmp_path).rglob("*.npy")).stat(), before)
    file.write_bytes(bytes(before.st_size))
    assert ids(saved(tmp_path)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format": store.FORMAT_VERSION + 1}, "Upgrade"),
        ({"kind": "numerals"}, "kind numerals"),
        ({"folder": "../elsewhere"}, "damaged"),
        ({"checksums": {"../ids": 0}}, "damaged"),
        ({"checksums": {"part.ids": 0}}, "has changed"),
    ],
)
def test_an_edited_or_newer_model_gets_a_message(tmp_path, change, said):
    manifest = saved(tmp_path) / store.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ModelError, match=said):
        ids(tmp_path)


class Unpickled:
    def __reduce__(self):
        return pytest.fail, ("a model ran code",)


def test_nothing_is_unpickled(tmp_path):
    (file,) = saved(tmp_path).rglob("*.npy")
    np.save(objects := io.BytesIO(), np.array([Unpickled()]))
    for data in (objects.getvalue(), pickle.dumps(Unpickled())):
        file.write_bytes(data)
        with pytest.raises(ModelError):
            ids(tmp_path)


def test_a_fuzzed_array_header_gets_a_message_or_changes_nothing(tmp_path, fuzzed, survived):
    (file,) = saved(tmp_path).rglob("*.npy")
    data = file.read_bytes()
    for header in fuzzed([data[10:128].decode().rstrip() + "\n"]):
        size = len(header.encode()).to_bytes(2, "little")
        file.write_bytes(data[:8] + size + header.encode() + data[128:])
        with survived(header):
            assert ids(tmp_path) == [0, 1, 2]
    assert not survived.faults, "\n".join(survived.faults)


@pytest.fixture(scope="module")
def translator():
    model = smt.train("arcturan", order=3, glossary={"wat nnat": "zork"})
    use(model)
    return model


@pytest.fixture(scope="module")
def numerals():
    model = smt.train("umbu-ungu")
    use(model)
    return model


def use(model):
    if isinstance(model, smt.NumeralModel):
        return [*map(model.translate, ["35", "tokapu talu"]), model.rules, [*map(str, model.words)]]
    write_phrase_table(model.engine, exported := io.StringIO())
    model.language_model.write_arpa(exported)
    return [
        [(one.explain(), one.as_json()) for one in model.decode(TEXT, 3)],
        model.align(*PAIR).links,
        list(model.aligner.dictionary),
        smt.suggest(model, [TEXT], 1),
        exported.getvalue(),
    ]


@pytest.mark.parametrize("kind", ["translator", "numerals"])
def test_saving_and_loading_changes_nothing(request, kind, tmp_path):
    model = request.getfixturevalue(kind)
    model.save(tmp_path)
    assert use(smt.load(tmp_path)) == use(model)


def test_the_number_of_threads_changes_no_byte(tmp_path):
    for threads in (1, 2, 7):
        smt.train("arcturan", threads=threads).save(tmp_path / str(threads))
    assert len({path.read_bytes() for path in tmp_path.glob("*/model.json")}) == 1


@pytest.fixture
def survived():
    """Each block may end in a message, but in no other exception. All that do are listed."""
    faults = []

    @contextmanager
    def block(case):
        try:
            yield
        except SmtError:
            pass
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            faults.append(f"{case}: {error!r:.80} in {frame.name}")

    block.faults = faults
    return block


def test_any_truncated_or_missing_array_gets_a_message(translator, tmp_path):
    translator.save(tmp_path)
    for file in tmp_path.rglob("*.npy"):
        data = file.read_bytes()
        for size in (0, 20, len(data) - 1, None):
            file.unlink()
            if size is not None:
                file.write_bytes(data[:size])
            with pytest.raises(ModelError, match="damaged"):
                smt.load(tmp_path)
        file.write_bytes(data)


def edits(array):
    yield from {"shorter": array[:-1], "empty": array[:0], "reversed": array[::-1]}.items()
    yield from {"doubled": np.concatenate([array, array]), "wider": array[..., None]}.items()
    for field in array.dtype.names or ():
        for edit, values in edits(array[field]):
            if values.shape == array.shape:
                edited = array.copy()
                edited[field] = values
                yield f"{field}, {edit}", edited
    if array.dtype.names:
        return
    limits = np.finfo if array.dtype.kind == "f" else np.iinfo
    extremes = [] if array.dtype == bool else [limits(array.dtype).min, limits(array.dtype).max]
    for value in [0, 1, -1, 100, *extremes]:
        yield f"all {value}", np.full_like(array, np.array(value).astype(array.dtype))
    for value in [*extremes, array.max(initial=0).item() + 1]:
        edited = array.copy()
        edited.ravel()[array.size // 2 :][:1] = np.array(value).astype(array.dtype)
        yield f"one {value}", edited


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_edited_array_gets_a_message_or_is_harmless(translator, tmp_path, survived):
    """With NUMBA_BOUNDSCHECK=1, this also sees the reads that go astray without a crash."""
    translator.save(tmp_path)
    manifest = json.loads((tmp_path / store.MANIFEST).read_text())
    with store.load(tmp_path, store.KINDS) as (_, stored):
        whole = copy.deepcopy(stored.contents)
    for name in manifest["checksums"]:
        *parents, leaf = name.split(".")
        part = whole
        for parent in parents:
            part = part[parent]
        array = part[leaf]
        for edit, edited in edits(array):
            part[leaf] = np.ascontiguousarray(edited)
            with survived(f"{name}, {edit}"):
                with store.checking(tmp_path):
                    model = smt.Translator.restore(store.Stored(whole))
                use(model)
        part[leaf] = array
    assert not survived.faults, "\n".join(survived.faults)


def test_a_recomputed_checksum_does_not_spare_an_array_its_checks(translator, tmp_path):
    translator.save(tmp_path)
    manifest = json.loads((tmp_path / store.MANIFEST).read_text())
    file = min(tmp_path.rglob("*.ids.npy"))
    np.save(file, edited := np.load(file) + 10**6)
    manifest["checksums"][file.stem] = zlib.crc32(edited.data)
    (tmp_path / store.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="out of range"):
        smt.load(tmp_path)


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node[:3]):
        yield node, key
        if isinstance(value, dict | list) and key != "checksums":
            yield from places(value)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", ["translator", "numerals"])
def test_a_fuzzed_manifest_gets_a_message_or_is_harmless(request, kind, tmp_path, fuzzed, survived):
    request.getfixturevalue(kind).save(tmp_path)
    file = tmp_path / store.MANIFEST
    manifest = json.loads(file.read_text())
    texts, lines = list(fuzzed([file.read_text()])), set(file.read_text().split("\n"))
    for node, key in list(places(manifest)):
        kept = node[key]
        for node[key] in (None, -1, 10**400, 10**9, float("nan"), "x", [], {}):
            texts.append(json.dumps(manifest, indent=1))
        node[key] = kept
    for text in texts:
        file.write_bytes(text.encode())
        with survived(sorted(set(text.split("\n")) - lines)[:4]):
            use(smt.load(tmp_path))
    assert not survived.faults, "\n".join(survived.faults)


def test_fuzzed_links_are_read_or_get_a_message(fuzzed):
    samples = [
        "0-0 1?2 3p4\n\n2-2:0.5\n",
        "a b\tx y\t0-0 1-NULL\n",
        "1 1 2 S\n1 2 0 P 0.5\n3 1 1\n",
    ]
    for text in fuzzed(samples):
        try:
            found = accuracy(parse_links(text.split("\n")), parse_gold(text.split("\n")))
        except InputError:
            continue
        assert (found.precision, found.aer) == (1, 0)
