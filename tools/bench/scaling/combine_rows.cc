// Rows that combine units of plain records. Those are taken from the dicts of other rows.
#include "census.h"
#include "files.h"
#include "shapes.h"

#include <cstring>
#include <set>

namespace scaling {
namespace {

using UnitDicts = std::vector<Dict>;

template <Dict (*make)(int)> UnitDicts twin_units(int n) { return {make(n), make(n)}; }

UnitDicts many_units(int n) {
  UnitDicts dicts;
  for (int k = 0; k < n; ++k)
    dicts.push_back(unit(k));
  return dicts;
}

/// The functions fK, of one type.
UnitDicts many_declarations(int n) {
  const Dict dict = new_dict();
  const ctf_id_t type = add_function(dict, {int_id});
  for (int k = 0; k < n; ++k)
    must(ctf_add_func_sym(dict, Name("f", k), type));
  return {dict};
}

/// The argument of ctf_ext_arc_combine, with every detail that its types can have. Each of the
/// dicts' symbols is declared once, or as a static in each unit if it is called `count`.
class Combination {
public:
  Combination(const UnitDicts& dicts, bool has_many_sections)
      : has_many_sections_(has_many_sections) {
    for (const Dict& dict : dicts) {
      files_.push_back(written(dict));
      details_.push_back(details_of(dict));
      const char* name = ctf_cuname(dict);
      unit_names_.emplace_back(name ? name : "unit.c");
    }
    for (size_t k = 0; k < dicts.size(); ++k) {
      units_.push_back(unit_at(k));
      symbols_.add(unit_names_[k].c_str(), STT_FILE, STB_LOCAL);
      declare_symbols(dicts[k], k, STB_LOCAL);
    }
    for (size_t k = 0; k < dicts.size(); ++k)
      declare_symbols(dicts[k], k, STB_GLOBAL);
  }
  Combination(const Combination&) = delete;

  Archive combine(int form) const {
    const ctf_sect_t table = symbols_.table();
    const ctf_sect_t strings = symbols_.strings();
    ctf_ext_program_t whole{};
    whole.size = sizeof whole;
    whole.form = form;
    whole.model = CTF_MODEL_LP64;
    whole.machine = EM_X86_64;
    whole.byte_order = CTF_EXT_ORDER_HOST;
    whole.units = units_.data();
    whole.unit_count = units_.size();
    whole.declarations = declarations_.data();
    whole.declaration_count = declarations_.size();
    whole.sections = sections_.data();
    whole.section_count = sections_.size();
    whole.symbols = &table;
    whole.strings = &strings;
    return ctf_ext_arc_combine(&whole, nullptr);
  }

private:
  uint32_t shared_string(const char* text) {
    const uint32_t offset = shared_strings_.size();
    shared_strings_.append(text).push_back('\0');
    return CTF_SET_STID(offset, CTF_STRTAB_1);
  }

  std::vector<ctf_ext_detail_t> details_of(ctf_dict_t* dict) {
    std::vector<ctf_ext_detail_t> details;
    for_each_type(dict, [&](ctf_id_t type) {
      const auto add = [&](uint32_t subject, uint32_t item, const char* name, uint64_t value = 0) {
        details.push_back({uint32_t(type), subject, item, name ? shared_string(name) : 0, value});
      };
      ctf_funcinfo_t function{};
      ctf_next_t* it = nullptr;
      switch (ctf_type_kind(dict, type)) {
      case CTF_K_ENUM:
        for (int item = 0, value = 0; const char *name = ctf_enum_next(dict, type, &it, &value);)
          add(CTF_EXT_DETAIL_ENUMERATOR, item++, name, value);
        return add(CTF_EXT_DETAIL_SIGN, CTF_EXT_NO_ITEM, nullptr, 1);
      case CTF_K_FUNCTION:
        must(ctf_func_type_info(dict, type, &function));
        for (uint32_t item = 0; item < function.ctc_argc; ++item)
          add(CTF_EXT_DETAIL_PARAMETER, item, Name("p", item));
        return;
      case CTF_K_STRUCT:
        for (int item = 0, count = ctf_member_count(dict, type); item < count; ++item)
          add(CTF_EXT_DETAIL_DECL_TAG, item, "checked");
        return;
      case CTF_K_POINTER:
        return add(CTF_EXT_DETAIL_TYPE_TAG, CTF_EXT_NO_ITEM, "user");
      }
    });
    return details;
  }

  ctf_ext_unit_t unit_at(size_t k) const {
    ctf_header_t header;
    std::memcpy(&header, files_[k].data(), sizeof header);
    must((header.cth_flags & CTF_F_COMPRESS) == 0);
    const char* body = files_[k].data() + sizeof header;
    return {
        unit_names_[k].c_str(),   body + header.cth_typeoff, header.cth_stroff - header.cth_typeoff,
        body + header.cth_stroff, header.cth_strlen,         shared_strings_.data(),
        shared_strings_.size(),   details_[k].data(),        details_[k].size()};
  }

  void declare_symbols(ctf_dict_t* dict, uint32_t position, int binding) {
    for (const int functions : {0, 1}) {
      ctf_next_t* it = nullptr;
      const char* name = nullptr;
      for (ctf_id_t type = 0; (type = ctf_symbol_next(dict, &it, &name, functions)) != CTF_ERR;) {
        const bool is_static = std::strcmp(name, "count") == 0;
        if (is_static != (binding == STB_LOCAL) || (!is_static && names_.contains(name)))
          continue;
        ctf_ext_declaration_t& declaration = declarations_.emplace_back();
        declaration.name = names_.insert(name).first->c_str();
        declaration.unit = position;
        declaration.type = type;
        declaration.linkage = is_static ? CTF_EXT_LINKAGE_STATIC : CTF_EXT_LINKAGE_GLOBAL;
        declaration.symbol = symbols_.table().cts_size / sizeof(Elf64_Sym);
        declaration.tags = &tag_;
        declaration.tag_count = 1;
        symbols_.add(name, functions ? STT_FUNC : STT_OBJECT, binding);
        if (!functions)
          place_variable(declaration, must(ctf_type_size(dict, type)));
      }
    }
  }

  void place_variable(ctf_ext_declaration_t& declaration, uint32_t size) {
    if (sections_.empty() || has_many_sections_)
      sections_.push_back(
          {names_.emplace(Name(".data.", std::ssize(sections_))).first->c_str(), 0});
    declaration.variable = declaration.name;
    declaration.section = sections_.size();
    declaration.offset = sections_.back().size;
    declaration.size = size;
    sections_.back().size += size;
  }

  bool has_many_sections_;
  Bytes shared_strings_ = Bytes(1, '\0');
  ctf_ext_detail_t tag_{0, CTF_EXT_DETAIL_DECL_TAG, CTF_EXT_NO_ITEM, shared_string("kept"), 0};
  std::vector<Bytes> files_;
  std::vector<std::string> unit_names_;
  std::vector<std::vector<ctf_ext_detail_t>> details_;
  std::set<std::string> names_;
  Symbols symbols_;
  std::vector<ctf_ext_unit_t> units_;
  std::vector<ctf_ext_declaration_t> declarations_;
  std::vector<ctf_ext_data_section_t> sections_;
};

/// The result must have n of what `census` counts.
void add_combinations(Rows& rows, const char* name, const char* dimension, int size,
                      UnitDicts (*make)(int), Census census) {
  const bool has_many_sections = std::strcmp(dimension, "sections") == 0;
  for (const int form : {CTF_EXT_COMBINE_ANNOTATED, CTF_EXT_COMBINE_MERGED, CTF_EXT_COMBINE_LINKED})
    rows.push_back({std::string("combine-") + name + "-" + form_names[form], "combine", dimension,
                    size, [=](int n) -> Job {
                      const auto input = std::make_shared<Combination>(make(n), has_many_sections);
                      must(census(input->combine(form)) >= n);
                      return [=] { input->combine(form); };
                    }});
}

Job queue_given_messages(int n) {
  return [n] {
    const Dict dict = new_dict();
    for (int k = 0; k < n; ++k)
      ctf_ext_queue_message(dict, 1, Name("warning ", k));
    must(drain_messages(dict) > 0);
  };
}

} // namespace

Rows combine_rows() {
  Rows rows{{"queue-messages", "combine", "messages", 1000, queue_given_messages}};
  const auto add = std::bind_front(add_combinations, std::ref(rows));
  add("program", "types", 100, twin_units<program>, symbols_in);
  add("sections", "sections", 100, twin_units<program>, symbols_in);
  add("wide", "members", 600, twin_units<wide>, items_in);
  add("pointers", "depth", 300, twin_units<pointer_chain>, types_in);
  add("nest", "depth", 200, twin_units<struct_nest>, types_in);
  add("namesakes", "types", 200, twin_units<namesakes>, types_in);
  add("units", "units", 60, many_units, symbols_in);
  add("functions", "symbols", 500, many_declarations, symbols_in);
  return rows;
}

} // namespace scaling
