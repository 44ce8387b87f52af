// Files with DWARF that grow in one way each. They are executables unless they say otherwise.
#pragma once

#include "files.h"

namespace scaling {

/// One unit. For each K below n: struct sK, which has a bit-field and points to the one before, its
/// typedef tK, enum eK with EK, the variable vK and the function fK.
Bytes dwarf_program(int n);
/// An object with the same.
Bytes dwarf_relocations(int n);
/// struct wide, with n members.
Bytes dwarf_members(int n);
/// enum wide, with n enumerators.
Bytes dwarf_enumerators(int n);
/// The typedef `wide` of a function of n parameters.
Bytes dwarf_parameters(int n);

/// Each struct holds the one before.
Bytes dwarf_nest(int n);
/// Each typedef names the one before, and is the type of a bit-field and of a variable.
Bytes dwarf_typedefs(int n);
/// Each array has the one before as its element, and is the type of a variable.
Bytes dwarf_arrays(int n);
/// One function with n nested blocks. Each has its own struct local, and a static of that type.
Bytes dwarf_blocks(int n);

/// The functions fK, of one type.
Bytes dwarf_functions(int n);
/// The symbols fK share the address of one function, and oK that of one variable.
Bytes dwarf_aliases(int n);
/// The same, but each has a DIE and a type of its own, as when a linker folds equal code.
Bytes dwarf_folded(int n);
/// An object in which each variable vK has a section of its own.
Bytes dwarf_sections(int n);

/// Unit K of n has a shared header, its own struct priv, enum eK and the variable vK.
Bytes dwarf_units(int n);
/// The same as n objects, and as a static library of them.
std::vector<Bytes> dwarf_objects(int n);
Bytes dwarf_library(int n);
/// Each of n units has its own variable `count` and function `init`.
Bytes dwarf_statics(int n);
/// n units share one table, to which each adds an abbreviation.
Bytes dwarf_shared_abbreviations(int n);

/// One unit has n structs and functions. As after LTO, n others each give one function its address.
Bytes dwarf_references(int n);
/// The same, but each struct points to the one before, so that most units reach most of them.
Bytes dwarf_far_references(int n);
/// As after dwz, each of n units imports a partial unit of its own, which imports a common one.
Bytes dwarf_imports(int n);
/// Each of n units imports the same partial unit of n structs, and uses one of them.
Bytes dwarf_common_import(int n);
/// One unit imports the last of n partial units, each of which imports the one before.
Bytes dwarf_import_chain(int n);
/// n type units, and a unit with a variable of each type.
Bytes dwarf_type_units(int n);
/// The same, but each type points to the one before.
Bytes dwarf_type_unit_chain(int n);

} // namespace scaling
