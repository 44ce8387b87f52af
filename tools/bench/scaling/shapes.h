// Dicts that grow in one way each.
#pragma once

#include "rows.h"

namespace scaling {

inline constexpr uint32_t root = CTF_ADD_ROOT;
inline constexpr ctf_encoding_t int_encoding{CTF_INT_SIGNED, 0, 32};
/// The ID of int in every dict made here.
inline constexpr ctf_id_t int_id = 1;

/// Holds only int.
Dict new_dict();
/// Holds nothing.
Dict new_child(ctf_dict_t* parent);

ctf_id_t add_pointer(ctf_dict_t* dict, ctf_id_t target);
ctf_id_t add_array(ctf_dict_t* dict, ctf_id_t element, int count);
ctf_id_t add_function(ctf_dict_t* dict, const std::vector<ctf_id_t>& arguments);
/// With one member, m.
ctf_id_t add_struct(ctf_dict_t* dict, const char* name, ctf_id_t member = int_id);
/// With the members m0 to m(n-1).
ctf_id_t add_wide_struct(ctf_dict_t* dict, const char* name, int n);

/// For each K below n: struct sK, which points to the one before, its typedef tK, enum eK with EK,
/// an array, a function type, the variable vK, and the symbols oK and fK.
Dict program(int n);
inline constexpr int types_per_step = 8;
/// struct wide, enum wide with W0 to W(n-1), and the typedef `call` of a function of n arguments.
Dict wide(int n);
/// struct outer, whose n unnamed members each hold one mK.
Dict unnamed_members(int n);
/// Each type refers to the one before.
Dict pointer_chain(int n);
Dict typedef_chain(int n);
Dict array_chain(int n);
Dict struct_nest(int n);
/// n different types called struct priv, all but one hidden, and n copies of int (*)(int).
Dict namesakes(int n);
/// As from source file K: a shared header, its own struct priv and `count`, and vK, oK and EK.
Dict unit(int number);

/// A parent, and then n children. Each has struct cK, EK and the symbol cK, and uses a typedef of
/// the parent that leads through n others to a nameless struct of n members.
std::vector<Dict> parent_and_children(int n);

} // namespace scaling
