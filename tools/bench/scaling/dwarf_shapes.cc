#include "dwarf_shapes.h"

#include "dwarf_writer.h"

namespace scaling {
namespace {

using File = DwarfWriter::File;

constexpr uint32_t int_size = 4;
constexpr uint32_t pointer_size = 8;
constexpr uint32_t function_size = 16;

Attribute named(const char* name) { return {DW_AT_name, DW_FORM_strp, 0, name}; }
Attribute number(int name, uint64_t value) { return {name, DW_FORM_udata, value}; }
Attribute flag(int name) { return {name, DW_FORM_flag_present}; }
Attribute sized(uint64_t size) { return number(DW_AT_byte_size, size); }

/// C's types and definitions. `int` is that of the last unit to which it was added.
class Source : public DwarfWriter {
public:
  using DwarfWriter::DwarfWriter;

  Die int_type = 0;

  void add_int() {
    int_type = add(DW_TAG_base_type,
                   {named("int"), sized(int_size), number(DW_AT_encoding, DW_ATE_signed)});
  }
  /// Begins a unit, with int.
  void start(int unit = 0) {
    open_unit(Name("unit", unit, ".c"));
    add_int();
  }
  /// Ends the last unit too.
  Bytes end() {
    close();
    return finish();
  }

  Die add_pointer(const Attribute& target) {
    return add(DW_TAG_pointer_type, {sized(pointer_size), target});
  }
  Die add_pointer(Die target) { return add_pointer(reference(target)); }
  Die add_typedef(const char* name, Die type) {
    return add(DW_TAG_typedef, {named(name), reference(type)});
  }
  Die add_array(Die element, int count) {
    const Die type = open(DW_TAG_array_type, {reference(element)});
    add(DW_TAG_subrange_type, {number(DW_AT_upper_bound, count - 1)});
    close();
    return type;
  }
  Die open_struct(const char* name, uint32_t size) {
    return open(DW_TAG_structure_type, {named(name), sized(size)});
  }
  void add_member(const char* name, Die type, uint32_t offset) {
    add(DW_TAG_member, {named(name), reference(type), number(DW_AT_data_member_location, offset)});
  }
  /// With one member.
  Die add_struct(const char* name, uint32_t size, Die type, const char* member = "m") {
    const Die outer = open_struct(name, size);
    add_member(member, type, 0);
    close();
    return outer;
  }
  /// With the enumerators from E`first` on.
  Die add_enum(const char* name, int first, int count = 1) {
    const Die type =
        open(DW_TAG_enumeration_type, {named(name), sized(int_size), reference(int_type)});
    for (int k = first; k < first + count; ++k)
      add(DW_TAG_enumerator, {named(Name("E", k)), number(DW_AT_const_value, k)});
    close();
    return type;
  }
  void add_import(Die unit) { add(DW_TAG_imported_unit, {reference(unit, DW_AT_import)}); }

  Place new_data(uint32_t size) { return allocate(data_section, size); }
  Place new_code() { return allocate(text_section, function_size); }

  void add_variable(const char* name, const Attribute& type, Place place,
                    int binding = STB_GLOBAL) {
    add(DW_TAG_variable, with_linkage({named(name), type, address_of(place)}, binding));
    add_symbol(name, binding, place);
  }
  void add_variable(const char* name, Die type, uint32_t size, int binding = STB_GLOBAL) {
    add_variable(name, reference(type), new_data(size), binding);
  }

  /// Without a place, it is only the origin of others.
  Die open_function(const char* name, Die parameter, const Place* place, int binding = STB_GLOBAL) {
    Attributes attributes{named(name), flag(DW_AT_prototyped), reference(int_type)};
    if (place) {
      attributes.insert(attributes.end(), {address_of(*place), number(DW_AT_high_pc, place->size)});
      add_symbol(name, binding, *place);
    }
    const Die function = open(DW_TAG_subprogram, with_linkage(attributes, binding));
    add(DW_TAG_formal_parameter, {named("p"), reference(parameter)});
    return function;
  }
  void add_function(const char* name, Die parameter, Place place, int binding = STB_GLOBAL) {
    open_function(name, parameter, &place, binding);
    close();
  }

private:
  static Attributes with_linkage(Attributes attributes, int binding) {
    if (binding == STB_GLOBAL)
      attributes.push_back(flag(DW_AT_external));
    return attributes;
  }
};

Source one_unit(File file = File::executable) {
  Source source(file);
  source.start();
  return source;
}

Bytes program_file(int n, File file) {
  Source source = one_unit(file);
  constexpr uint32_t size = 24;
  Die previous = source.add_pointer(source.int_type);
  for (int k = 0; k < n; ++k) {
    const Die state = source.add_enum(Name("e", k), k);
    const Die slots = source.add_array(source.int_type, 2);
    const Die type = source.open_struct(Name("s", k), size);
    source.add_member("m", previous, 0);
    source.add_member("state", state, 8);
    source.add_member("slots", slots, 12);
    source.add(DW_TAG_member,
               {named("flag"), source.reference(source.int_type),
                number(DW_AT_bit_size, 1 + k % 31), number(DW_AT_data_bit_offset, 160)});
    source.close();
    previous = source.add_pointer(type);
    source.add_variable(Name("v", k), source.add_typedef(Name("t", k), type), size);
    source.add_function(Name("f", k), previous, source.new_code());
  }
  return source.end();
}

Die add_private_struct(Source& source, int k) {
  return source.add_struct("priv", int_size, source.int_type, Name("m", k));
}

void add_unit(Source& source, int k) {
  source.start(k);
  const Die priv = add_private_struct(source, k);
  const Die device = source.add_struct("device", pointer_size, source.add_pointer(priv));
  source.add_typedef("bus_t", source.add_struct("bus", pointer_size, source.add_pointer(device)));
  source.add_variable(Name("v", k), source.add_enum(Name("e", k), k), int_size);
  source.close();
}

Bytes references_file(int n, bool is_chain) {
  Source source = one_unit();
  std::vector<Die> origins;
  const Die first = source.add_pointer(source.int_type);
  Die previous = first;
  for (int k = 0; k < n; ++k) {
    previous = source.add_pointer(
        source.add_struct(Name("s", k), pointer_size, is_chain ? previous : first));
    origins.push_back(source.open_function(Name("f", k), previous, nullptr));
    source.close();
  }
  for (int k = 0; k < n; ++k) {
    source.close();
    source.open_unit("<artificial>");
    const Place place = source.new_code();
    source.add(DW_TAG_subprogram, {source.reference(origins[k], DW_AT_abstract_origin),
                                   Source::address_of(place), number(DW_AT_high_pc, place.size)});
    source.add_symbol(Name("f", k), STB_GLOBAL, place);
  }
  return source.end();
}

/// Unit K, with the variable vK of a type that it imports.
void add_importer(Source& source, int k, Die partial_unit, Die type) {
  source.open_unit(Name("unit", k, ".c"));
  source.add_import(partial_unit);
  source.add_variable(Name("v", k), type, int_size);
  source.close();
}

Bytes type_units_file(int n, bool is_chain) {
  const auto signature = [](int k) { return 0x9e3779b97f4a7c15 * (k + 1); };
  const auto type_of = [&](int k) { return Attribute{DW_AT_type, DW_FORM_ref_sig8, signature(k)}; };
  Source source;
  for (int k = 0; k < n; ++k) {
    source.open_type_unit(signature(k));
    const Die pointer = source.add_pointer(type_of(is_chain && k > 0 ? k - 1 : k));
    source.set_type_of_unit(source.add_struct(Name("s", k), pointer_size, pointer));
    source.close();
  }
  source.start();
  for (int k = 0; k < n; ++k)
    source.add_variable(Name("v", k), type_of(k), source.new_data(pointer_size));
  return source.end();
}

} // namespace

Bytes dwarf_program(int n) { return program_file(n, File::executable); }
Bytes dwarf_relocations(int n) { return program_file(n, File::object); }

Bytes dwarf_members(int n) {
  Source source = one_unit();
  source.open_struct("wide", n * int_size);
  for (int k = 0; k < n; ++k)
    source.add_member(Name("m", k), source.int_type, k * int_size);
  source.close();
  return source.end();
}

Bytes dwarf_enumerators(int n) {
  Source source = one_unit();
  source.add_enum("wide", 0, n);
  return source.end();
}

Bytes dwarf_parameters(int n) {
  Source source = one_unit();
  const Die type = source.open(DW_TAG_subroutine_type, {flag(DW_AT_prototyped)});
  for (int k = 0; k < n; ++k)
    source.add(DW_TAG_formal_parameter, {named(Name("p", k)), source.reference(source.int_type)});
  source.close();
  source.add_typedef("wide", type);
  return source.end();
}

Bytes dwarf_nest(int n) {
  Source source = one_unit();
  Die last = source.int_type;
  for (int k = 0; k < n; ++k)
    last = source.add_struct(Name("s", k), int_size, last);
  return source.end();
}

Bytes dwarf_typedefs(int n) {
  Source source = one_unit();
  Die last = source.int_type;
  for (int k = 0; k < n; ++k) {
    last = source.add_typedef(Name("link", k), last);
    source.open_struct(Name("s", k), int_size);
    // The old encoding without a size, which must then be found at the end of the chain.
    source.add(DW_TAG_member, {named("flag"), source.reference(last), number(DW_AT_bit_size, 1),
                               number(DW_AT_bit_offset, 31)});
    source.close();
    source.add_variable(Name("v", k), last, int_size);
  }
  return source.end();
}

Bytes dwarf_arrays(int n) {
  Source source = one_unit();
  Die last = source.int_type;
  for (int k = 0; k < n; ++k) {
    last = source.add_array(last, 1);
    source.add_variable(Name("v", k), last, int_size);
  }
  return source.end();
}

Bytes dwarf_blocks(int n) {
  Source source = one_unit();
  const Place code = source.new_code();
  source.open_function("main", source.int_type, &code);
  for (int k = 0; k < n; ++k) {
    source.open(DW_TAG_lexical_block, {});
    const Die type = source.add_struct("local", int_size, source.int_type, Name("m", k));
    const Place place = source.new_data(int_size);
    source.add(DW_TAG_variable, {named("kept"), source.reference(type), Source::address_of(place)});
    source.add_symbol(Name("kept.", k), STB_LOCAL, place);
  }
  for (int k = 0; k <= n; ++k)
    source.close();
  return source.end();
}

Bytes dwarf_functions(int n) {
  Source source = one_unit();
  for (int k = 0; k < n; ++k)
    source.add_function(Name("f", k), source.int_type, source.new_code());
  return source.end();
}

Bytes dwarf_aliases(int n) {
  Source source = one_unit();
  const Place code = source.new_code();
  const Place data = source.new_data(int_size);
  source.add_function("function", source.int_type, code);
  source.add_variable("object", source.reference(source.int_type), data);
  for (int k = 0; k < n; ++k) {
    source.add_symbol(Name("f", k), STB_GLOBAL, code);
    source.add_symbol(Name("o", k), STB_GLOBAL, data);
  }
  return source.end();
}

Bytes dwarf_folded(int n) {
  Source source = one_unit();
  const Place code = source.new_code();
  const Place data = source.new_data(int_size);
  for (int k = 0; k < n; ++k) {
    const Die type = source.add_typedef(Name("t", k), source.int_type);
    source.add_function(Name("f", k), type, code);
    source.add_variable(Name("o", k), source.reference(type), data);
  }
  return source.end();
}

Bytes dwarf_sections(int n) {
  Source source = one_unit(File::object);
  for (int k = 0; k < n; ++k)
    source.add_variable(Name("v", k), source.reference(source.int_type),
                        source.allocate(source.add_data_section(Name(".data.v", k)), int_size));
  return source.end();
}

Bytes dwarf_units(int n) {
  Source source;
  for (int k = 0; k < n; ++k)
    add_unit(source, k);
  return source.finish();
}

std::vector<Bytes> dwarf_objects(int n) {
  std::vector<Bytes> objects;
  for (int k = 0; k < n; ++k) {
    Source source(File::object);
    add_unit(source, k);
    objects.push_back(source.finish());
  }
  return objects;
}

Bytes dwarf_library(int n) { return static_library_of(dwarf_objects(n)); }

Bytes dwarf_statics(int n) {
  Source source;
  for (int k = 0; k < n; ++k) {
    source.start(k);
    const Die priv = add_private_struct(source, k);
    source.add_variable("count", priv, int_size, STB_LOCAL);
    source.add_function("init", source.add_pointer(priv), source.new_code(), STB_LOCAL);
    source.close();
  }
  return source.finish();
}

Bytes dwarf_shared_abbreviations(int n) {
  Source source(File::executable, Source::Abbreviations::shared);
  for (int k = 0; k < n; ++k) {
    source.start(k);
    source.add(DW_TAG_typedef, {named(Name("t", k)),
                                source.reference(source.int_type),
                                {DW_AT_decl_line, DW_FORM_implicit_const, uint64_t(k)}});
    source.close();
  }
  return source.finish();
}

Bytes dwarf_references(int n) { return references_file(n, false); }
Bytes dwarf_far_references(int n) { return references_file(n, true); }

Bytes dwarf_imports(int n) {
  Source source;
  const Die common = source.open_partial_unit();
  source.add_int();
  source.close();
  for (int k = 0; k < n; ++k) {
    const Die own = source.open_partial_unit();
    source.add_import(common);
    const Die type = source.add_struct(Name("s", k), int_size, source.int_type);
    source.close();
    add_importer(source, k, own, type);
  }
  return source.finish();
}

Bytes dwarf_common_import(int n) {
  Source source;
  const Die common = source.open_partial_unit();
  source.add_int();
  std::vector<Die> types(n);
  for (int k = 0; k < n; ++k)
    types[k] = source.add_struct(Name("s", k), int_size, source.int_type);
  source.close();
  for (int k = 0; k < n; ++k)
    add_importer(source, k, common, types[k]);
  return source.finish();
}

Bytes dwarf_import_chain(int n) {
  Source source;
  Die last = source.open_partial_unit();
  source.add_int();
  source.close();
  for (int k = 0; k < n; ++k) {
    const Die unit = source.open_partial_unit();
    source.add_import(last);
    source.add_struct(Name("s", k), int_size, source.int_type);
    source.close();
    last = unit;
  }
  add_importer(source, 0, last, source.int_type);
  return source.finish();
}

Bytes dwarf_type_units(int n) { return type_units_file(n, false); }
Bytes dwarf_type_unit_chain(int n) { return type_units_file(n, true); }

} // namespace scaling
