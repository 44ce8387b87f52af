#include "link/gnu/emit.h"

#include "support/parallel.h"

namespace ctf {
namespace {

class Emitter {
public:
  /// `child` is null for the parent.
  Emitter(const Link& link, const Plan& plan, const Numbering* child)
      : link_(link), plan_(plan), child_(child) {}

  void emit(const PlannedBindings& bindings, Extension& extension) const {
    const std::vector<Copy>& copies = (child_ ? *child_ : plan_.parent).copies();
    ExtensionWriter out(extension, child_ ? 0 : link_.output.strings().added_count());
    for (const Copy& copy : copies)
      out.expect(link_.classes[copy.type].record());
    out.allocate();
    for (const Copy& copy : copies) {
      const LinkClass& type = link_.classes[copy.type];
      std::byte* to = out.put(*type.key, copy.is_root);
      const IdFields fields = type.record().id_fields();
      link_.for_each_cited(type, copy.source, [&](uint32_t at, ClassId cited) {
        store(to + fields[at], reference_to(cited));
      });
      if (!type.record().has_long_head())
        recompute(to);
    }
    put_bindings(
        bindings, [this](ClassId type) { return copy_of(type); }, extension);
  }

private:
  TypeId copy_of(ClassId type) const {
    const TypeId own = child_ ? child_->id_of(type) : TypeId();
    return own ? own : plan_.parent.id_of(type);
  }

  TypeId reference_to(ClassId id) const {
    if (const TypeId own = child_ ? child_->id_of(id) : TypeId())
      return own;
    const LinkClass& type = link_.classes[id];
    return type.is_conflicted && type.is_cited_by_tag() ? plan_.parent.holder_of(type.tag())
                                                        : plan_.parent.id_of(id);
  }

  /// GNU recomputes most sizes, and puts a union's members and a struct's first at offset 0.
  static void recompute(std::byte* to) {
    const Record record(to);
    store<uint32_t>(to + Record::size_field, gnu_size_field(record));
    const uint32_t at_zero = record.kind() == Kind::union_      ? record.vlen()
                             : record.kind() == Kind::structure ? std::min(record.vlen(), 1U)
                                                                : 0;
    for (uint32_t at = 0; at < at_zero; ++at)
      write_member(to + record.head_size() + size_t{at} * record.item_size(),
                   {record.member(at).name, record.member(at).type, 0}, record.size());
  }

  const Link& link_;
  const Plan& plan_;
  const Numbering* child_;
};

} // namespace

Outputs emit(const Link& link, const Plan& plan) {
  Outputs outputs{{}, std::vector<Output>(plan.children.size())};
  std::vector<std::unique_ptr<Numbering>> numberings(link.all.workers);
  parallel_for(plan.children.size() + 1, link.all.workers, [&](unsigned worker, size_t index) {
    if (index == 0)
      return Emitter(link, plan, nullptr).emit(plan.parent_bindings, outputs.parent.extension);

    const ChildPlan& child = plan.children[index - 1];
    Output& output = outputs.children[index - 1];
    std::unique_ptr<Numbering>& numbering = numberings[worker];
    if (!numbering)
      numbering = std::make_unique<Numbering>(link, wide_ids.as_child());
    numbering->clear();
    output.ids.reserve(child.copies.size());
    for (const Copy& copy : child.copies)
      output.ids.push_back(numbering->add(copy));
    Emitter(link, plan, numbering.get()).emit(child.bindings, output.extension);
  });
  return outputs;
}

} // namespace ctf
