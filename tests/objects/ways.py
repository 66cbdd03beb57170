"""The ways to copy a device object, as Fortran for `type(thing)`. Run, it writes them as a program.

`call after(a, 1, b, 2)` says that a should hold the values of label 1, and b those of label 2. It then makes one
of the uses in copies.f90.

Usage: ways.py OUTPUT
"""

import sys
from pathlib import Path

TWO = "type(thing) :: a, b"
BOXES = "type(box) :: a, b"
LIST = "type(box), allocatable :: s(:); allocate (s(4)); call label_all(s)"
THINGS = "type(thing), allocatable :: s(:); allocate (s(4)); call set(s, [1, 2, 3, 4])"


def rearranged(name, statement, labels):
    """On a list of objects, and on a list of a type that contains one."""
    last = len(labels)
    return {
        f"{name} objects": f"{THINGS}; {statement}; call expect(s, {labels})\n"
        f"call after(s(1), {labels[0]}, s({last}), {labels[-1]})",
        f"{name} containers": f"{LIST}; {statement}; call expect_all(s, {labels})\n"
        f"call after(s(1)%x, {labels[0]}, s({last})%x, {labels[-1]})",
    }


WAYS = {
    "direct": f"{TWO}; call set(a, 1); b = a; call after(a, 1, b, 1)",
    "over the same shape": f"{TWO}; call set(a, 1); call set(b, 4); b = a; call after(a, 1, b, 1)",
    "over another shape": f"{TWO}; call set(a, 1); call set(b, 2); b = a; call after(a, 1, b, 1)",
    "containing": f"{BOXES}; call set(a%x, 1); b = a; call after(a%x, 1, b%x, 1)",
    "containing, over values": f"{BOXES}; call set(a%x, 1); call set(b%x, 4); b = a; call after(a%x, 1, b%x, 1)",
    "between components": "type(nest) :: a; call set(a%pair(1), 1); a%inner%x = a%pair(1)\n"
    "call after(a%pair(1), 1, a%inner%x, 1)",
    "nested": "type(nest) :: a, b; call set(a%inner%x, 1); b = a; call after(a%inner%x, 1, b%inner%x, 1)",
    "array component": "type(nest) :: a, b; call set(a%pair, [1, 2]); b = a; call after(a%pair(2), 2, b%pair(2), 2)",
    "extension": "type(tagged) :: a, b; call set(a%thing, 1); a%tag = 7; b = a; if (b%tag /= 7) call wrong()\n"
    "call after(a%thing, 1, b%thing, 1)",
    "allocatable component": "type(bag) :: a, b; allocate (a%one); call set(a%one, 1); b = a\n"
    "call after(a%one, 1, b%one, 1)",
    "allocatable array component": "type(bag) :: a, b; allocate (a%many(2)); call set(a%many, [1, 2]); b = a\n"
    "call after(a%many(2), 2, b%many(2), 2)",
    "class component": "type(bag) :: a, b; allocate (a%any); call set(a%any%x, 1); b = a\n"
    "call after(a%any%x, 1, b%any%x, 1)",
    "array of objects": "type(thing) :: a(2), b(2); call set(a, [1, 2]); b = a; call after(a(2), 2, b(2), 2)",
    "array of containers": f"type(box), allocatable :: t(:); {LIST}; t = s; call after(s(3)%x, 3, t(3)%x, 3)",
    "broadcast": "type(thing) :: a, b(3); call set(a, 1); b = a; call after(b(1), 1, b(3), 1)",
    "broadcast of a container": "type(box) :: a, b(3); call set(a%x, 1); b = a; call after(a%x, 1, b(2)%x, 1)",
    "allocating assignment": "type(box) :: a; type(box), allocatable :: b; call set(a%x, 1); b = a\n"
    "call after(a%x, 1, b%x, 1)",
    "polymorphic": "class(box), allocatable :: a, b; allocate (crate :: a); call set(a%x, 1); b = a\n"
    "call after(a%x, 1, b%x, 1)",
    "source": "type(thing) :: a; type(thing), allocatable :: b; call set(a, 1); allocate (b, source=a)\n"
    "call after(a, 1, b, 1)",
    "source of a container": "type(box) :: a; class(box), allocatable :: b; call set(a%x, 1); allocate (b, source=a)\n"
    "call after(a%x, 1, b%x, 1)",
    "source of a list": f"type(box), allocatable :: t(:); {LIST}; allocate (t, source=s)\n"
    "call after(s(2)%x, 2, t(2)%x, 2)",
    "source from a function": "type(thing), allocatable :: a, b; allocate (a, source=made(1))\n"
    "allocate (b, source=made(2)); call after(a, 1, b, 2)",
    "function result": f"{TWO}; a = made(1); b = made(2); call after(a, 1, b, 2)",
    "result from its argument": f"{TWO}; call set(a, 1); b = same_as(same_as(a)); call after(a, 1, b, 1)",
    "container result": f"{BOXES}; a = boxed(1); b = boxed(2); call after(a%x, 1, b%x, 2)",
    "array result": "type(thing) :: s(3); s = several(3); call expect(s, [1, 2, 3]); call after(s(1), 1, s(3), 3)",
    "polymorphic result": "class(box), allocatable :: a, b; a = crated(1); b = crated(2); call after(a%x, 1, b%x, 2)",
    "result in an expression": f"{TWO}; if (label_of(made(1)) + label_of(same_as(made(2))) /= 3) call wrong()\n"
    "call set(a, 1); b = a; call after(a, 1, b, 1)",
    "associate": f"{TWO}; call set(a, 1); call dirty_stack(); call by_associate(a, b); call after(a, 1, b, 1)",
    "appending": "type(box), allocatable :: s(:); type(box) :: next; integer :: i\n"
    "allocate (s(length - appended)); call label_all(s)\n"
    "do i = size(s) + 1, length; call set(next%x, i); s = [s, next]; end do; call expect_all(s, [(i, i=1, length)])\n"
    "call after(s(length)%x, length, next%x, length)",
    **rearranged("cshift of", "s = cshift(s, 1)", [2, 3, 4, 1]),
    **rearranged("shifting down", "s(:3) = s(2:)", [2, 3, 4, 4]),
    **rearranged("shifting up", "s(2:) = s(:3)", [1, 1, 2, 3]),
    **rearranged("reversing", "s = s(4:1:-1)", [4, 3, 2, 1]),
    **rearranged("dropping the first of", "s = s(2:)", [2, 3, 4]),
    **rearranged("permuting", "s = s([3, 1, 2])", [3, 1, 2]),
    **rearranged("packing", "s = pack(s, [.false., .true., .false., .true.])", [2, 4]),
    **rearranged("swapping", "s(:2) = [s(2), s(1)]", [2, 1, 3, 4]),
    **rearranged("broadcasting one of", "s = s(2)", [2, 2, 2, 2]),
    **rearranged("self-assignment of", "s(one) = s(1); s(one:) = s", [1, 2, 3, 4]),
    "swapping through a third": f"{BOXES}, t; call set(a%x, 1); call set(b%x, 2); t = a; a = b; b = t\n"
    "call after(a%x, 2, b%x, 1)",
    "move_alloc": "type(box), allocatable :: a, b, t; allocate (a); call set(a%x, 1); t = a; call move_alloc(t, b)\n"
    "call after(a%x, 1, b%x, 1)",
    "intent(out)": f"{BOXES}; call set(a%x, 1); call set(b%x, 2); call copy_out(a, b); call after(a%x, 1, b%x, 1)",
    "value": "type(thing) :: a; call set(a, 1); call by_value(a, a)",
    "private": "type(thing) :: a, b; call set(a, 1); call set(b, 2)\n!$omp parallel private(b) num_threads(1)\n"
    "call set(b, 3); call after(a, 1, b, 3)\n!$omp end parallel\ncall expect([b], [2])",
    "firstprivate": "type(thing), target :: b; type(thing), pointer :: a; call set(b, 1); a => b\n"
    "!$omp parallel firstprivate(b) num_threads(1)\ncall after(a, 1, b, 1)\n!$omp end parallel",
    "structure constructor": "type(thing) :: a; type(box) :: b; call set(a, 1); b = box(a); call after(a, 1, b%x, 1)",
    "array constructor": "type(thing) :: a, b(2); call set(a, 1); b = [a, made(2)]; call expect(b, [1, 2])\n"
    "call after(a, 1, b(1), 1)",
    "recursion": f"{TWO}; call set(a, 1); b = nested_copy(a, 20); call after(a, 1, b, 1)",
    "pointer held": "type(box), target :: a, b; real(real64), pointer :: p(:); call set(a%x, 4); p => data_of(a%x)\n"
    "b = a; call write_through(p, 1); call after(a%x, 1, b%x, 4)",
    "pointer held over source": "type(thing), target :: a; type(thing), allocatable :: b\n"
    "real(real64), pointer :: p(:)\n"
    "call set(a, 4); p => data_of(a); allocate (b, source=a); call write_through(p, 1); call after(a, 1, b, 4)",
    "pointer held over firstprivate": "type(thing), target :: b; type(thing), pointer :: a\n"
    "real(real64), pointer :: p(:); call set(b, 4); a => b; p => data_of(b)\n"
    "!$omp parallel firstprivate(b) num_threads(1)\n"
    "call write_through(p, 1); call after(a, 1, b, 4)\n!$omp end parallel",
    "pointer written before source": "type(thing), target :: a; type(thing), allocatable :: b\n"
    "real(real64), pointer :: p(:)\n"
    "call set(a, 4); p => data_of(a); call write_through(p, 1); allocate (b, source=a); call after(a, 1, b, 1)",
    "outliving": f"{BOXES}; block; type(box) :: gone; call set(gone%x, 1); a = gone; b = gone; end block\n"
    "call after(a%x, 1, b%x, 1)",
}

if __name__ == "__main__":
    lines = ["module ways", "use copies", "implicit none", f"integer, parameter :: way_count = {len(WAYS)}", "contains"]
    for number, body in enumerate(WAYS.values(), start=1):
        lines += [f"recursive subroutine way_{number}()", body, "end subroutine"]
    lines += ["recursive subroutine run_way(number)", "integer, intent(in) :: number", "select case (number)"]
    lines += [f"case ({number}); call way_{number}()" for number in range(1, len(WAYS) + 1)]
    Path(sys.argv[1]).write_text("\n".join([*lines, "end select", "end subroutine", "end module\n"]))
