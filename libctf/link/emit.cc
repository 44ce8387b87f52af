#include "link/emit.h"

#include "support/parallel.h"

namespace ctf {
namespace {

class Emitter {
public:
  /// `child` is null for the parent. Names are numbered after `earlier_names` others.
  Emitter(const Link& link, const Plan& plan, const Numbering* child, size_t earlier_names,
          Extension& out)
      : link_(link), plan_(plan), child_(child), earlier_names_(earlier_names), out_(out) {}

  void emit(const PlannedBindings& bindings) {
    const std::vector<Copy>& copies = (child_ ? *child_ : plan_.parent).copies();
    size_t bytes = 0;
    size_t names = 0;
    for (const Copy& copy : copies) {
      const Record key = link_.classes[copy.type].record();
      bytes += key.length();
      names += 1 + (is_tagged(key.kind()) ? key.vlen() : 0);
    }
    for (const auto& table : bindings)
      for (const PlannedBinding& binding : table)
        bytes += std::strlen(binding.name) + 1;
    out_.records.reserve(copies.size());
    out_.names.reserve(names);
    next_ = out_.storage.emplace_back(bytes).data();

    for (const Copy& copy : copies)
      emit_record(copy);
    for (const BindingKind kind : binding_kinds) {
      out_.bindings[kind].reserve(bindings[kind].size());
      for (const PlannedBinding& binding : bindings[kind])
        emit_binding(binding, out_.bindings[kind]);
    }
  }

private:
  TypeId copy_of(ClassId type) const {
    const TypeId own = child_ ? child_->id_of(type) : TypeId();
    return own ? own : plan_.parent.id_of(type);
  }

  TypeId reference_to(ClassId id) const {
    if (const TypeId own = child_ ? child_->id_of(id) : TypeId())
      return own;
    const TypeClass& type = link_.classes[id];
    return type.is_conflicted && type.is_cited_by_tag() ? plan_.parent.holder_of(type.tag())
                                                        : plan_.parent.id_of(id);
  }

  /// GNU recomputes most sizes, and puts a union's members and a struct's first at offset 0.
  static void recompute_like_gnu(RecordHead& head, Record key, std::byte* to) {
    head.size = gnu_size_field(key);
    const size_t stride = Record::member_size(head.size);
    const uint32_t at_zero = key.kind() == Kind::union_      ? head.vlen
                             : key.kind() == Kind::structure ? std::min(head.vlen, 1U)
                                                             : 0;
    std::memcpy(to + head.length(), key.payload(), key.length() - key.head_size());
    for (uint32_t at = 0; at < at_zero; ++at)
      write_member(to + head.length() + at * stride, {}, head.size);
  }

  void emit_record(const Copy& copy) {
    const TypeClass& type = link_.classes[copy.type];
    const Record key = type.record();
    std::byte* to = std::exchange(next_, next_ + key.length());
    std::memcpy(to, key.data(), key.length());
    RecordHead head = RecordHead::of(key);
    head.is_root = copy.is_root;
    if (settings().gnu_compatible && !key.has_long_head())
      recompute_like_gnu(head, key, to);
    head.write(to);

    link_.for_each_cited(type, copy.source, [&](size_t field, auto, ClassId cited) {
      store(to + field, reference_to(cited));
    });
    const char* name = type.key->name();
    key.for_each_name_field([&](size_t field) {
      if (*name) {
        store(to + field, Strings::added_ref(earlier_names_ + out_.names.size()));
        out_.names.push_back(name);
      }
      name += std::strlen(name) + 1;
    });
    out_.records.emplace_back(to);
  }

  void emit_binding(const PlannedBinding& binding, std::vector<Binding>& table) {
    auto* name = reinterpret_cast<char*>(next_);
    next_ += stpcpy(name, binding.name) + 1 - name;
    table.push_back({name, copy_of(binding.type)});
  }

  const Link& link_;
  const Plan& plan_;
  const Numbering* child_;
  size_t earlier_names_;
  Extension& out_;
  std::byte* next_ = nullptr;
};

} // namespace

Outputs emit(const Link& link, const Plan& plan) {
  Outputs outputs{{}, std::vector<Output>(plan.children.size())};
  std::vector<std::unique_ptr<Numbering>> numberings(link.workers);
  parallel_for(plan.children.size() + 1, link.workers, [&](unsigned worker, size_t index) {
    if (index == 0)
      return Emitter(link, plan, nullptr, link.output.strings().added_count(),
                     outputs.parent.extension)
          .emit(plan.parent_bindings);

    const ChildPlan& child = plan.children[index - 1];
    Output& output = outputs.children[index - 1];
    std::unique_ptr<Numbering>& numbering = numberings[worker];
    if (!numbering)
      numbering = std::make_unique<Numbering>(link, wide_ids.as_child());
    numbering->clear();
    output.ids.reserve(child.copies.size());
    for (const Copy& copy : child.copies)
      output.ids.push_back(numbering->add(copy));
    Emitter(link, plan, numbering.get(), 0, output.extension).emit(child.bindings);
  });
  return outputs;
}

} // namespace ctf
