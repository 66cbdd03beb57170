"""The terms of the runtime table: a call, and what each of its arguments means."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from model.bindings import READ, UPDATED


@dataclass(frozen=True)
class Meaning:
    """How one kind of argument goes from Fortran to C. In each text, `{0}` stands for the argument's name."""

    prose: str  # what the reference page calls it
    dummy: str  # its declaration in Fortran
    parameter: str  # its declaration in the C entry point
    value: str = "{0}"  # what the call's C function is given
    before: tuple[str, ...] = ()  # statements that precede the call
    after: str = ""  # a statement that follows the call if it succeeds
    is_optional: bool = False

    @property
    def is_checked(self) -> bool:
        """Fortran lets any type through, so the entry point checks it and may fail the call."""
        return self.dummy.startswith("type(*)")


def optional(meaning: Meaning) -> Meaning:
    """An integer or a stream that is 0 if the caller leaves it out."""
    return replace(meaning, dummy=meaning.dummy.replace(" ::", ", optional ::"), is_optional=True)


def typed_in(fortran: str, c: str) -> Meaning:
    return Meaning(f"`{fortran}`", f"{fortran}, intent(in) :: {{0}}", f"const {c} *{{0}}", "*{0}")


def typed_out(fortran: str, c: str) -> Meaning:
    """It is `inout`, so that a call that fails leaves it as it was."""
    return Meaning(f"`{fortran}`, written", f"{fortran}, intent(inout) :: {{0}}", f"{c} *{{0}}")


def integer_out(c: str) -> Meaning:
    """An integer of any kind, which the C function returns as type `c`."""
    before = (f"{c} {{0}}_found = 0;", 'check_integer_output("{0}", {0});')
    return Meaning(
        "integer, written", UPDATED, "descriptor {0}", "&{0}_found", before, "store_integer({0}, {0}_found);"
    )


INTEGER = Meaning("integer", READ, "descriptor {0}", 'decode_int("{0}", {0})')
FLAGS = replace(INTEGER, prose="flags")
BYTES = replace(INTEGER, prose="number of bytes", value='decode_integer("{0}", {0})')
STREAM = replace(INTEGER, prose="stream", value="decode_stream({0})")
HOST_ADDRESS = Meaning("`type(c_ptr)`", "type(c_ptr), value, intent(in) :: {0}", "void *{0}")
HANDLE = typed_in("type(cublasHandle)", "cushim_handle")
EVENT = typed_in("type(cudaEvent)", "cushim_event")
GRAPH = typed_in("type(cudaGraph)", "cushim_graph")
GRAPH_EXEC = typed_in("type(cudaGraphExec)", "cushim_graph_exec")

INTEGER_OUT = integer_out("int")
FLAGS_OUT = integer_out("unsigned")
BYTES_OUT = typed_out("integer(cuda_count_kind)", "int64_t")
REAL_OUT = typed_out("real(c_float)", "float")
# Its kind is fixed, so that an integer too narrow for a stream does not compile.
STREAM_OUT = typed_out("integer(cuda_stream_kind)", "cushim_stream")
DEVICE_ADDRESS_OUT = typed_out("type(c_devptr)", "void *")
HANDLE_OUT = typed_out("type(cublasHandle)", "cushim_handle")
EVENT_OUT = typed_out("type(cudaEvent)", "cushim_event")
GRAPH_OUT = typed_out("type(cudaGraph)", "cushim_graph")
GRAPH_EXEC_OUT = typed_out("type(cudaGraphExec)", "cushim_graph_exec")
PROPERTIES_OUT = Meaning(
    "`type(cudaDeviceProp)`, written",
    UPDATED,
    "descriptor {0}",
    "&{0}_found",
    ("cushim_device_prop {0}_found;", "check_properties_output({0});"),
    "store_properties({0}, &{0}_found);",
)


class Call:
    """One function of NVIDIA's. Each keyword is the name of an argument in Fortran, and they are in order.

    The C function `served_by` takes the same arguments and returns a cushim_status. Unless it is given, it is
    NVIDIA's name in snake case: cushim_stream_create for cudaStreamCreate.
    """

    def __init__(self, name: str, summary: str, served_by: str = "", /, **arguments: Meaning) -> None:
        self.name = name
        self.summary = summary
        self.arguments = arguments
        self.served_by = served_by or "_".join(["cushim", *re.findall(r"[A-Z][a-z0-9]*", name)]).lower()


@dataclass(frozen=True)
class Library:
    """The calls of one generated Fortran module, under the headings of the reference page."""

    module: str
    status_code: str  # the C function that turns a cushim_status into this library's code
    on_failure: str  # as c/base/error.h names it
    sections: dict[str, list[Call]]

    @property
    def calls(self) -> list[Call]:
        return [call for section in self.sections.values() for call in section]
