// BTF files that grow in one way each. No call adds annotations, so these are built as bytes.
#pragma once

#include "files.h"

namespace scaling {

/// For each K below n: struct sK, which has a bit-field and a tagged pointer to the one before, its
/// typedef tK, enum eK with EK, and the tagged function fK and variable vK. A section has them all.
Bytes btf_program(int n);
/// The functions fK, whose types differ only in the name of their parameter, pK.
Bytes btf_functions(int n);
/// n different structs called priv, functions called init, variables called count, and sections.
Bytes btf_namesakes(int n);
/// struct wide and the function `call` have n tags each, and n items with a tag of each kind.
Bytes btf_tags(int n);
/// The section .data, with the variables vK.
Bytes btf_section(int n);
/// The 64-bit enum wide, in which WK is K << 32 if K is odd, and otherwise K.
Bytes btf_enum64(int n);
/// Each typedef linkK refers to a later one, and is the type of a member of struct outer.
Bytes btf_typedefs(int n);

/// Split against btf_program(n). For each K below n, struct mK holds struct sK.
Bytes btf_module(int n);
/// An object with the same, split against a distilled base.
Bytes btf_distilled_module(int n);
/// Module K of n is split against btf_program(n). It has struct mK, and its own struct priv.
std::vector<Bytes> btf_modules(int n);

/// An object with btf_program(n) and symbols_of_program(n).
Bytes btf_object(int n);
/// An object in which a linker has joined the BTF of n source files.
Bytes btf_joined(int n);

} // namespace scaling
