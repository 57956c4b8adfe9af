"""FileWriter, FileReader and MindPage."""

import os

import numpy as np
from mindspore.mindrecord import FAILED, SUCCESS, FileReader, FileWriter, MindPage

from tests.mindrecord.samples import SCHEMA, append, read, row, write
from tests.oracle.cases import raised, scenario

NUMBER = {"a": {"type": "int32"}}


def begun(name, schema=NUMBER):
    writer = FileWriter(name)
    writer.add_schema(schema)
    return writer


def numbers(rows):
    return [row["i"] for row in rows]


@scenario
def every_type_comes_back():
    reader = FileReader(write("data", map(row, range(3))))
    return reader.schema(), reader.len(), list(reader.get_next())


@scenario
def what_the_calls_return():
    writer = FileWriter("data")
    results = [writer.add_schema(NUMBER), writer.add_index(["a"]), writer.set_header_size(2**14)]
    results += [writer.set_page_size(2**15), writer.write_raw_data([{"a": 1}]), writer.commit()]
    return [str(result) for result in results], repr(SUCCESS), int(FAILED), bool(SUCCESS), SUCCESS == 0


@scenario
def shards_take_equal_runs():
    write("many", map(row, range(12)), shards=12)
    write("data", map(row, range(6)), shards=3)
    append("data1", map(row, range(6, 9)))
    files = sorted(name for name in os.listdir() if name.startswith(("data", "many")))
    return files, numbers(read("data2")), numbers(read(["data2", "data0"])), os.stat("data0.db").st_mode & 0o777


@scenario
def columns_and_position():
    reader = FileReader(write("data", map(row, range(3))), columns=["tokens", "name"])
    return next(reader.get_next()), len(list(reader.get_next())), list(reader.get_next())


@scenario
def rows_that_do_not_match_are_left_out():
    changes = [{"label": True}, {"label": 1.0}, {"label": np.int32(1)}, {"label": np.int64(1)}, {"score": 1}]
    changes += [{"score": np.float64(1)}, {"score": np.float32(1)}, {"name": b"x"}, {"image": "x"}, {"extra": 1}]
    changes += [{"tokens": [1]}, {"mask": np.ones(5, np.int32)}, {"mask": np.ones(6, np.int32)}, {"i": np.ones(1)}]
    rows = [{**row(i), **change} for i, change in enumerate(changes)]
    return numbers(read(write("data", [*rows, {"i": 99}])))


@scenario
def an_array_of_another_type():
    return [found["tokens"] for found in read(write("data", [{**row(0), "tokens": np.array([1.5, 2])}, row(13)]))]


@scenario
def overwriting_and_empty_files():
    write("data", [row(0)])
    refused = raised(write, "data", [row(1)])
    begun("empty").commit()
    return refused, numbers(read(write("data", [row(2)], overwrite=True))), read("empty")


@scenario
def the_parallel_writer():
    writer = FileWriter("data")
    writer.add_schema(SCHEMA)
    writer.write_raw_data([row(0), row(1)])
    mixed = raised(writer.write_raw_data, [row(2)], True)
    writer.commit()
    return mixed, raised(writer.write_raw_data, [row(2)]), numbers(read("data"))


@scenario
def bad_writers():
    made = [(None,), ("",), ("a/",), ("a?b",), (" a",), ("a", 0), ("a", 1001), ("a", "1"), ("a", None), ("a", 1, 1)]
    schemas = [{}, [1], {"a-b": NUMBER["a"]}, {"a": "int32"}, {"a": {"type": "int8"}}, {"a": {"shape": [1]}}]
    schemas += [{"a": {"type": "string", "shape": [1]}}, {"a": {"type": "int32", "shape": (1,)}}]
    schemas += [{"a": {"type": "int32", "shape": shape}} for shape in ([-1, -1], [0], [-2])]
    indexes = [[], "i", [1], ["image"], ["tokens"], ["absent"], ["i", "i"]]
    rows = [{"a": 1}, [1], [], [{"b": 1}]]
    return (
        [raised(FileWriter, *arguments) for arguments in made],
        [raised(begun, "a", schema) for schema in schemas],
        [raised(begun("a", SCHEMA).add_index, index) for index in indexes],
        [raised(begun(f"rows{i}").write_raw_data, data) for i, data in enumerate(rows)],
        [raised(FileWriter("a").set_page_size, size) for size in (5, 2**15 + 1, 2**29, "a")],
        [raised(FileWriter("a").set_header_size, size) for size in (2**13, 2**28)],
        raised(begun("a").add_schema, NUMBER),
        raised(FileWriter("a").add_index, ["a"]),
        raised(FileWriter("no_schema").commit),
        raised(begun("flag").write_raw_data, [{"a": 1}], 1),
        raised(write, "absent/data", [row(0)]),
        raised(write, "large", [row(0, filler=2**14)]),
        raised(write, "digit", [{"1a": 1}], {"1a": NUMBER["a"]}),
        raised(write, "case", [{"a": 1, "A": 2}], {"a": NUMBER["a"], "A": NUMBER["a"]}),
        raised(FileWriter.open_for_append, "absent"),
    )


@scenario
def bad_readers():
    write("data", [row(0)])
    write("other", [{"a": 1}], NUMBER)
    made = [("absent",), (None,), ("data", 0), ("data", "1"), ("data", 1, "i"), ("data", 1, ["absent"])]
    return [raised(FileReader, *arguments) for arguments in [*made, (["data", "other"],)]]


@scenario(releases=("2.10",))
def pages_of_a_category():
    page = MindPage(write("data", map(row, range(12)), shards=3, index=["name", "label", "score"]))
    results = [page.candidate_fields, page.category_field, raised(page.read_category_info)]
    for field in ("name", "label"):
        page.category_field = field
        results += [page.read_category_info(), numbers(page.read_at_page_by_id(0, 1, 3))]
    by_id = [(0, 2, 3), (3, 0, 1), (-1, 0, 1), (0, -1, 1), (0, 0, 0), ("0", 0, 1)]
    return (
        results,
        numbers(page.read_at_page_by_name("9", 0, 3)),
        [raised(page.read_at_page_by_id, *arguments) for arguments in by_id],
        [raised(page.read_at_page_by_name, name, 0, 1) for name in ("absent", 9)],
        [raised(setattr, page, "category_field", field) for field in ("i", "", 1)],
    )


@scenario(releases=("2.10",))
def a_page_has_whole_rows():
    page = MindPage(write("data", map(row, range(3))))
    page.category_field = "label"
    return page.read_at_page_by_name("9", 0, 1)
