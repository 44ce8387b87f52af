#include "dump_json.h"

#include "annotations.h"
#include "formats.h"
#include "json.h"
#include "types.h"

namespace tools {
namespace {

constexpr JsonSpacing list_in_dict{"\n ", "\n  "};

class JsonDumper {
public:
  explicit JsonDumper(const InputDict& input)
      : input_(input), dict_(input.get()), is_btf_(is_btf(dict_)) {}

  bool put_dict(JsonObject& out) {
    out.text("name", input_.name);
    if (input_.is_from_dwarf) {
      out.text("dialect", "dwarf");
      out.text("version", nullptr);
    } else {
      out.text("dialect", format_of(dict_).dialect_name);
      out.number("version", ctf_ext_version(dict_));
    }
    out.text("byte_order", byte_order_name(dict_));
    out.number("pointer_size", pointer_size(dict_));
    out.text("cu_name", ctf_cuname(dict_));
    out.text("parent_name", ctf_parent_name(dict_));
    out.text("parent_label", ctf_ext_parent_label(dict_));
    put_list(out, "labels", list_in_dict, Labels(dict_), &JsonDumper::put_label);
    put_types(out);
    for (const Table& table : binding_tables)
      put_list(out, table.json_key, list_in_dict, bindings_of(dict_, table),
               &JsonDumper::put_binding);
    if (is_btf_)
      put_list(out, "annotations", list_in_dict, annotations_of(dict_),
               &JsonDumper::put_annotation);
    return ok_;
  }

private:
  template <class Items, class Item>
  void put_list(JsonObject& out, const char* key, JsonSpacing spacing, Items items,
                void (JsonDumper::*put)(JsonObject&, const Item&)) {
    out.objects(key, spacing, items,
                [&](JsonObject& object, const Item& item) { (this->*put)(object, item); });
    ok_ &= input_.reached_end(items);
  }

  /// An array's type and length must agree with its spelling, whichever way it was stored.
  void put_types(JsonObject& out) {
    const Dict renested(ctf_ext_renest_arrays(dict_));
    if (!renested) {
      report_library_error(input_.place, dict_, ctf_errno(dict_));
      ok_ = false;
    }
    dict_ = renested ? renested.get() : dict_;
    put_list(out, "types", list_in_dict, types_of(dict_), &JsonDumper::put_type);
    if (dict_ != input_.get())
      report_queued(input_.place, dict_);
    dict_ = input_.get();
  }

  void report_fault_in(ctf_id_t type) {
    report_error(input_.place, "type 0x%lx: %s", type, ctf_errmsg(ctf_errno(dict_)));
    ok_ = false;
  }

  void put_label(JsonObject& out, const Binding& label) {
    out.text("name", label.name);
    out.number("last_type", label.type);
  }

  void put_binding(JsonObject& out, const Binding& binding) {
    out.text("name", binding.name);
    out.number("type", binding.type);
    // These signatures lie in the function section, and are not among the types.
    if (ctf_ext_dialect(dict_) == CTF_EXT_DIALECT_SUN &&
        ctf_type_kind(dict_, binding.type) == CTF_K_FUNCTION)
      put_signature(out, binding.type);
  }

  void put_member(JsonObject& out, const Member& member) {
    const Extent extent = extent_of(dict_, member.type);
    out.text("name", member.name);
    out.number("type", member.type);
    out.number("bit_offset", member.bit_offset + extent.first_bit);
    if (extent.is_bit_field)
      out.number("bit_width", extent.bits);
  }

  void put_enumerator(JsonObject& out, const Enumerator& enumerator) {
    out.text("name", enumerator.name);
    if (enumerator.is_unsigned)
      out.unsigned_number("value", enumerator.value);
    else
      out.number("value", enumerator.value);
  }

  void put_tag(JsonObject& out, const Tag& tag) {
    out.text("name", tag.text);
    out.text("kind", annotation_kind_name(tag.kind));
    out.number("item", tag.item);
    out.flag("attribute", tag.is_attribute);
  }

  void put_section_entry(JsonObject& out, const SectionEntry& entry) {
    out.number("id", entry.id);
    out.unsigned_number("offset", entry.offset);
    out.unsigned_number("size", entry.size);
  }

  void put_annotation(JsonObject& out, const Annotation& annotation) {
    out.text("name", annotation.name);
    out.number("id", annotation.id);
    out.text("kind", annotation_kind_name(annotation.kind));
    out.number("kind_number", annotation.kind);
    if (annotation.is_declaration() || annotation.is_tag())
      out.number("type", annotation.type);
    if (annotation.is_declaration())
      out.text("linkage", linkage_name(dict_, annotation.id));
    if (annotation.kind == CTF_EXT_K_DECL_TAG)
      out.number("item", annotation.item);
    if (annotation.is_tag())
      out.flag("attribute", annotation.is_attribute);
    if (annotation.kind == CTF_EXT_K_DATASEC) {
      out.unsigned_number("size", annotation.size);
      put_list(out, "entries", list_in_item, entries_of(dict_, annotation.id),
               &JsonDumper::put_section_entry);
    }
    put_record_in_file(out, annotation.id);
  }

  /// What CTF lacks. It comes from the file's own dict, and not from a renested copy.
  void put_record_in_file(JsonObject& out, ctf_id_t id) {
    ctf_dict_t* stored = input_.get();
    if (const ctf_id_t file_id = input_.file_id_of(id))
      out.number("file_id", file_id);
    else if (!input_.is_from_dwarf)
      return;
    if (ctf_arinfo_t array; stored != dict_ && ctf_array_info(stored, id, &array) == 0) {
      out.number("stored_type", array.ctr_contents);
      out.number("stored_length", array.ctr_nelems);
    }
    if (auto tags = tags_of(stored, id); tags.begin() != tags.end() || tags.error())
      put_list(out, "tags", list_in_item, tags_of(stored, id), &JsonDumper::put_tag);
  }

  void put_type(JsonObject& out, const ListedType& type) {
    const int kind = ctf_ext_type_kind_unsliced(dict_, type.id);
    out.text("name", ctf_type_name_raw(dict_, type.id));
    out.number("id", type.id);
    out.text("kind", kind_name(kind));
    out.flag("root", type.is_root);
    put_spelling_and_size(out, type.id);
    if (const ctf_id_t target = ctf_type_reference(dict_, type.id); target != CTF_ERR)
      out.number("type", target);
    if (kind != CTF_K_ENUM)
      put_encoding(out, type.id);
    put_details(out, type.id, kind);
    put_record_in_file(out, type.id);
  }

  void put_spelling_and_size(JsonObject& out, ctf_id_t type) {
    const Malloced<char> spelling(ctf_ext_type_declaration(dict_, type, nullptr));
    const bool is_faulty =
        !spelling && ctf_errno(dict_) != ECTF_NONREPRESENTABLE && ctf_errno(dict_) != ECTF_NOPARENT;
    if (is_faulty)
      report_fault_in(type);
    out.text("c", spelling.get());
    if (const ssize_t size = ctf_type_size(dict_, type); size >= 0)
      out.number("size", size);
    else if (!is_faulty && ctf_errno(dict_) == ECTF_CORRUPT)
      report_fault_in(type);
    if (const ssize_t alignment = ctf_type_align(dict_, type); alignment > 0)
      out.number("align", alignment);
  }

  void put_encoding(JsonObject& out, ctf_id_t type) {
    ctf_encoding_t encoding;
    if (ctf_type_encoding(dict_, type, &encoding) < 0)
      return;
    out.number("encoding", encoding.cte_format);
    out.number("bit_offset", encoding.cte_offset);
    out.number("bit_width", encoding.cte_bits);
  }

  void put_details(JsonObject& out, ctf_id_t type, int kind) {
    switch (kind) {
    case CTF_K_STRUCT:
    case CTF_K_UNION:
      return put_list(out, "members", list_in_item, members_of(dict_, type),
                      &JsonDumper::put_member);
    case CTF_K_ENUM:
      if (is_btf_)
        out.flag("unsigned", ctf_ext_enum_unsigned(dict_, type) == 1);
      return put_list(out, "enumerators", list_in_item, enumerators_of(dict_, type),
                      &JsonDumper::put_enumerator);
    case CTF_K_FUNCTION:
      return put_signature(out, type);
    case CTF_K_ARRAY:
      return put_array(out, type);
    case CTF_K_FORWARD:
      return out.text("declares", kind_name(ctf_type_kind_forwarded(dict_, type)));
    default:
      // This fails for a slice that has no base.
      if (ctf_type_kind(dict_, type) < 0 && ctf_errno(dict_) != ECTF_NOPARENT)
        report_fault_in(type);
    }
  }

  void put_signature(JsonObject& out, ctf_id_t type) {
    const std::optional<Signature> signature = signature_of(dict_, type);
    if (!signature)
      return report_fault_in(type);
    out.number("returns", signature->returns);
    out.flag("variadic", signature->is_variadic);
    out.numbers("arguments", signature->arguments);
    if (!is_btf_)
      return;
    std::vector<const char*> names(signature->arguments.size());
    if (ctf_ext_func_arg_names(dict_, type, names.size(), names.data()) < 0)
      return report_fault_in(type);
    out.texts("argument_names", names);
  }

  void put_array(JsonObject& out, ctf_id_t type) {
    ctf_arinfo_t array;
    if (ctf_array_info(dict_, type, &array) < 0)
      return report_fault_in(type);
    out.number("type", array.ctr_contents);
    out.number("index_type", array.ctr_index);
    out.number("length", array.ctr_nelems);
  }

  const InputDict& input_;
  ctf_dict_t* dict_;
  bool is_btf_;
  bool ok_ = true;
};

} // namespace

bool dump_json(const Input& input) {
  bool ok = true;
  JsonObject::write_line([&](JsonObject& file) {
    file.text("file", input.path());
    file.objects("dicts", list_in_file, input.dicts(), [&](JsonObject& out, const InputDict& dict) {
      ok &= JsonDumper(dict).put_dict(out);
      if (const std::optional<InputDict> outline = dict.outline())
        out.object("distilled_base", list_in_dict.key,
                   [&](JsonObject& base) { ok &= JsonDumper(*outline).put_dict(base); });
    });
  });
  return ok;
}

} // namespace tools
