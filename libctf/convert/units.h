// A converter's description of a program, checked, with a dict for each unit.
#pragma once

#include "dedup/classes.h"

#include <ctf-ext.h>

namespace ctf {

/// It borrows all that the description points to.
class Units {
public:
  /// Each dict is to describe a machine of that provenance.
  Units(const ctf_ext_program_t& program, const SymbolTable& symbols, const Provenance& provenance);

  std::span<const DictRef> dicts() const { return dicts_; }
  SourceDict source(size_t unit) const {
    const char* name = dicts_[unit]->cu_name();
    return {dicts_[unit], name ? name : "(unnamed)", name};
  }
  /// No two have one symbol.
  std::span<const ctf_ext_declaration_t> declarations() const { return declarations_; }
  std::span<const ctf_ext_data_section_t> sections() const { return sections_; }
  bool has_details() const { return has_details_; }

  Type type_of(const ctf_ext_declaration_t& declaration) const {
    return dicts_[declaration.unit]->own(TypeId(declaration.type));
  }
  BindingKind kind_of(const ctf_ext_declaration_t& declaration) const;
  Linkage linkage_of(const ctf_ext_declaration_t& declaration) const;

private:
  void check(const ctf_ext_declaration_t& declaration) const;
  void settle_rivals();

  std::vector<DictRef> dicts_;
  std::span<const ctf_ext_declaration_t> declarations_;
  /// What declarations_ shows, if some have been left out.
  std::vector<ctf_ext_declaration_t> settled_;
  std::span<const ctf_ext_data_section_t> sections_;
  SymbolTable symbols_;
  bool has_details_;
};

} // namespace ctf
