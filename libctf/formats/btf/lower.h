// A dict's types and declarations as entries.
#pragma once

#include "formats/btf/output.h"
#include "formats/btf/plan.h"

#include <functional>

namespace ctf::btf {

/// One dict's part of a file. types.cc, members.cc and declarations.cc each make their entries.
class Lowering {
public:
  /// `parent` and `given` are as for a Plan. All the arguments must outlive this.
  Lowering(const Dict& dict, const Plan* parent, std::span<const uint32_t> given,
           const Earlier& earlier, bool fits_kernel, Losses& losses);

  const Plan& plan() const { return plan_; }
  Output& output() { return out_; }

private:
  struct FittedMember {
    uint32_t position;
    uint32_t type;
    uint64_t bit_offset;
    /// 0 unless it is a bit-field.
    uint32_t width;
  };
  struct Declaration {
    Role role;
    const char* name;
    TypeId type;
    uint64_t linkage;
    /// Nothing for one that is made from a symbol or variable.
    std::optional<Type> annotation;
  };

  // types.cc

  void put_types();
  Words entry_for(Type type);
  Words number_entry(Type type);
  Words integer_entry(uint32_t name, uint64_t size, uint32_t format, uint32_t bits);
  Words array_entry(uint32_t element, TypeId index, uint32_t count);
  Words entry_of_bytes(Type type, uint64_t size);
  Words enum_entry(Type type);
  Words prototype_entry(Type type, bool needs_names);
  /// 0 for an annotation.
  uint32_t id_of_type(TypeId id) const;
  /// The ID for `id` where `citer` has it as that item, with the type tags that it has there.
  uint32_t cite(Type citer, TypeId id, uint32_t item = Detail::whole_type);
  /// `new_item(item)` gives the item's position in the entry, or nothing.
  void put_declaration_tags(Type target, uint32_t id,
                            const std::function<std::optional<uint32_t>(uint32_t)>& new_item);
  uint32_t checked_count(Type type, size_t count) const;
  [[noreturn]] void refuse(int code, Type type, const char* problem, uint64_t limit) const;

  // members.cc

  Words container_entry(Type type);
  std::optional<FittedMember> fit_member(Type container, uint32_t position);
  bool fit_to_kernel(Type container, Type resolved, FittedMember& member);
  uint32_t narrow_integer(Type container, const FittedMember& member);

  // declarations.cc

  std::vector<Declaration> gather_declarations() const;
  void add_bindings(std::vector<Declaration>& declarations) const;
  bool kernel_takes(const Declaration& declaration);
  uint32_t put_declaration(const Declaration& declaration);
  uint32_t named_prototype(Type function);
  void put_other_annotations();
  void put_section(Type section);
  uint32_t id_of_annotation(TypeId id) const;

  const Dict& dict_;
  bool fits_kernel_;
  Losses& losses_;
  Plan plan_;
  Output out_;
  /// Function types that only declarations have, and whose parameters therefore need names.
  std::vector<bool> is_declared_;
  IntegerMap<TypeId> named_prototypes_;
  IntegerMap<TypeId> declaration_ids_;
};

} // namespace ctf::btf
