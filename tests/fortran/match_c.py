"""usage: match_c.py c_api.f90 C_FILE FORTRAN_FILE

Writes a C function and a Fortran program that compare each constant of the binding with C's, and
the size of each bind(c) type and the offset and size of each of its fields.
"""

import re
import sys
from pathlib import Path

binding = Path(sys.argv[1]).read_text()
in_c, in_fortran, declarations = [], [], []

for name in re.findall(r"(WEFFT_\w+) = ", binding):
    in_c.append(name)
    in_fortran.append(f"int({name}, c_int64_t)")

for name, body in re.findall(r"type, bind\(c\) :: (\w+)(.*?)end type", binding, re.DOTALL):
    struct, variable = re.sub("^c_", "wefft_", name), f"a_{name}"
    declarations.append(f"type({name}), target :: {variable}")
    in_c.append(f"sizeof({struct})")
    in_fortran.append(f"c_sizeof({variable})")
    for entity in ",".join(re.findall(r":: (.*)", body)).split(","):
        field = re.search(r"\w+", entity)[0]
        in_c += [f"offsetof({struct}, {field})", f"sizeof((({struct} *)0)->{field})"]
        in_fortran += [
            f"address(c_loc({variable}%{field})) - &\n address(c_loc({variable}))",
            f"c_sizeof({variable}%{field})",
        ]
assert len(declarations) == binding.count("type, bind(c)") > 0

Path(sys.argv[2]).write_text(f"""#include <wefft/planewave.h>
int64_t in_c(int i);
int64_t in_c(int i) {{
    static const int64_t values[] = {{{", ".join(in_c)}}};
    return values[i];
}}
""")

checks = [
    f'call expect("{c}", in_c({i}_c_int) == &\n {fortran})'
    for i, (c, fortran) in enumerate(zip(in_c, in_fortran, strict=True))
]
declared, checked = "\n".join(declarations), "\n".join(checks)
Path(sys.argv[3]).write_text(f"""program match_c
use wefft_c_api
use testing, only: expect, finish
implicit none
interface
  pure integer(c_int64_t) function in_c(i) bind(c)
    import
    integer(c_int), value :: i
  end function
end interface
{declared}
{checked}
call finish()
contains
pure integer(c_intptr_t) function address(pointer)
  type(c_ptr), intent(in) :: pointer
  address = transfer(pointer, address)
end function
end program
""")
