// The types pass through up to two copies: one that fits them to the dialect, and one that leaves
// out what the parent has. The symbols and labels follow through the same changes of ID.
#include "convert/convert.h"

#include "convert/rewrite.h"
#include "convert/symbol_slots.h"
#include "convert/uniquify.h"
#include "format/sun.h"
#include "query/labels.h"
#include "query/type_name.h"
#include "query/types.h"
#include "write/compress.h"

#include <cinttypes>
#include <numeric>

namespace ctf {
namespace {

/// A dict's types in the form and order that the dialect needs, though not yet under child IDs.
class Fitted {
public:
  Fitted(const Dict& dict, const Dialect& target) : dict_(dict), target_(target) {
    if (target.is_sun()) {
      order_ = order_for_sun(dict);
      // Signatures go back into the function section, unless later types may refer to them.
      if (dict.stored_types == dict.records.size())
        order_.resize(order_.size() - dict.signature_types);
    } else {
      order_.resize(dict.records.size());
      std::iota(order_.begin(), order_.end(), 0);
    }
  }

  size_t size() const { return order_.size(); }
  Type source_at(uint32_t position) const { return dict_.at(order_[position]); }

  /// One more than the type's position.
  uint32_t ordinal_of(uint32_t index) const {
    if (index >= order_.size())
      fail(ECTF_BADID, "a reference leads to 0x%x, which is no type", dict_.id_at(index));
    return order_[index] + 1;
  }

  DictRef copy(IdMap new_id) const {
    const bool from_sun = dict_.dialect->is_sun();
    return rewrite(dict_,
                   {order_, std::move(new_id), target_.is_sun(), from_sun && !target_.is_sun()});
  }

  /// For a dict that is no child.
  TypeId standalone_id(TypeId id) const { return id == 0 ? 0 : ordinal_of(id - 1); }
  DictRef standalone_copy() const {
    return copy([this](TypeId id) { return standalone_id(id); });
  }

private:
  const Dict& dict_;
  const Dialect& target_;
  std::vector<uint32_t> order_;
};

class Converter {
public:
  Converter(Dict& dict, const Conversion& conversion)
      : dict_(dict), options_(conversion), target_(*conversion.dialect), fitted_(dict, target_),
        uniquifies_(conversion.parent && conversion.parent != dict.parent()),
        is_child_(uniquifies_ || dict.is_child()) {
    if (const Dict* parent = uniquifies_ ? conversion.parent : dict.parent())
      parent_.emplace(*parent, target_);
  }

  Buffer run() {
    const DictRef types = uniquifies_ ? without_parents_types() : with_all_types();
    for (uint32_t index = 0; index < types->records.size(); ++index)
      check_fits(types->records[index], fitted_.source_at(kept_[index]));

    Contents contents = symbols_and_variables();
    contents.labels = labels();
    contents.parent_name = is_child_ ? parent_name() : nullptr;
    contents.parent_label = is_child_ ? parent_label() : nullptr;
    contents.cu_name = target_.is_sun() ? nullptr : dict_.cu_name;
    types->is_from_openbsd = dict_.is_from_openbsd;
    Buffer bytes = compress_from(options_.compress ? 0 : SIZE_MAX,
                                 serialize(*types, contents, options_.order, target_), target_);
    warn_of_losses();
    return bytes;
  }

private:
  TypeId own_id(uint32_t ordinal) const {
    return is_child_ ? target_.parent_max + 1 + ordinal : ordinal;
  }

  TypeId parents_id(TypeId id) const {
    if (id > target_.parent_max)
      fail(ECTF_FULL, "the parent's type 0x%x is beyond the format's limit of %u types", id,
           target_.parent_max);
    return id;
  }

  TypeId new_id(TypeId id) const {
    if (id == 0)
      return 0;
    if (uniquifies_)
      return final_ids_[fitted_.standalone_id(id) - 1];
    if (dict_.is_child() && dict_.is_parent_id(id))
      return parents_id(parent_ ? parent_->standalone_id(id) : id);
    return own_id(fitted_.ordinal_of(id - dict_.id_at(0)));
  }

  [[noreturn]] void refuse(int code, Type type, const char* problem, uint64_t limit) const {
    Text name;
    if (!append_type_name(dict_, type.id(), name))
      name << type.name();
    name << '\0';
    fail(code, "type 0x%x (%s) %s: the limit of CTF version %u is %" PRIu64, type.id(), name.data(),
         problem, target_.version, limit);
  }

  void check_count() const {
    if (const uint32_t limit = target_.parent_max - is_child_; kept_.size() > limit)
      refuse(ECTF_FULL, fitted_.source_at(kept_[limit]), "is one type too many", limit);
  }

  void check_items(Type source) const {
    const Kind kind = source.kind();
    if (const uint32_t limit = target_.records.max_vlen();
        source.record().vlen() > limit && (is_tagged(kind) || kind == Kind::function))
      refuse(ECTF_DTFULL, source,
             has_members(kind)        ? "has too many members"
             : kind == Kind::function ? "has too many arguments"
                                      : "has too many enumerators",
             limit);
  }

  void check_fits(Record record, Type source) const {
    check_items(source);
    if (has_members(record.kind()) && target_.records.narrow &&
        record.size() < target_.records.long_member_size())
      for (uint32_t at = 0; at < record.vlen(); ++at)
        if (record.member(at).bit_offset > UINT16_MAX)
          refuse(EOVERFLOW, source, "has a member at too high a bit offset for its size",
                 UINT16_MAX);
  }

  DictRef with_all_types() {
    kept_.resize(fitted_.size());
    std::iota(kept_.begin(), kept_.end(), 0);
    check_count();
    return fitted_.copy([this](TypeId id) { return new_id(id); });
  }

  DictRef without_parents_types() {
    if (dict_.is_child() || options_.parent->is_child())
      fail(EINVAL, "a child can neither be uniquified nor serve as the parent");
    const DictRef whole = fitted_.standalone_copy();
    const DictRef parent = parent_->standalone_copy();
    parent->signature_types = target_.is_sun() ? 0 : options_.parent->signature_types;
    // Names must find in the copies what they will find in the files.
    if (target_.is_sun())
      whole->dialect = parent->dialect = &sun::v3;
    final_ids_ = match_against(*whole, *parent);
    for (uint32_t position = 0; position < final_ids_.size(); ++position) {
      TypeId& id = final_ids_[position];
      if (id == 0)
        kept_.push_back(position);
      id = id == 0 ? own_id(kept_.size()) : parents_id(id);
    }
    check_count();
    return rewrite(*whole, {kept_, [this](TypeId id) { return id == 0 ? 0 : final_ids_[id - 1]; }});
  }

  std::vector<Binding> labels() const {
    std::vector<Binding> labels = options_.labels.value_or(std::vector<Binding>());
    for (size_t index = 0; !options_.labels && index < label_count(dict_); ++index)
      labels.push_back(or_fail(label_at(dict_, index)));
    // A label marks a place in the list of types, rather than a type.
    for (Binding& label : labels) {
      if (label.type == 0 && !options_.labels)
        continue;
      const TypeId before_first = dict_.id_at(0) - 1;
      const uint32_t covered =
          label.type == 0 ? UINT32_MAX : std::max(label.type, before_first) - before_first;
      const size_t kept = std::ranges::lower_bound(kept_, covered) - kept_.begin();
      label.type = kept == 0 ? 0 : own_id(kept);
    }
    return labels;
  }

  const char* parent_name() const {
    return options_.parent_name ? options_.parent_name : name_of_parent(dict_);
  }

  const char* parent_label() const {
    if (options_.parent_label)
      return options_.parent_label;
    const Dict* parent = options_.parent;
    if (parent && label_count(*parent) > 0)
      return or_fail(label_at(*parent, label_count(*parent) - 1)).name;
    return dict_.strings[dict_.header.parent_label];
  }

  SymbolSection symbol_section(BindingKind kind, SymbolSection plain) {
    const Bindings& bindings = dict_.bindings(kind);
    const bool has_other_table = options_.symbols && *options_.symbols != dict_.symbols;
    if (!has_other_table && dict_.dialect->is_sun() && target_.is_sun() && bindings.added().empty())
      return stored_slots(bindings);
    if (options_.symbols || (target_.is_sun() && dict_.symbols.exists()))
      return slots_in_order(dict_, kind, options_.symbols.value_or(dict_.symbols),
                            target_.is_sun());
    if (!target_.is_sun() || !plain.is_indexed)
      return plain;
    drops_symbols_ |= !plain.entries.empty();
    return {{}, false};
  }

  Contents symbols_and_variables() {
    Contents contents = plain_contents(dict_);
    contents.objects = symbol_section(BindingKind::object, std::move(contents.objects));
    contents.functions = symbol_section(BindingKind::function, std::move(contents.functions));
    if (options_.symbols)
      contents.flags =
          (contents.flags & ~CTF_F_DYNSTR) | (options_.symbols_are_dynamic ? CTF_F_DYNSTR : 0);
    if (target_.is_sun()) {
      contents.flags = 0;
      contents.variables.clear();
      contents.functions.entries = as_signatures(contents.functions.entries);
    }
    for (std::vector<Binding>* table : {&contents.objects.entries, &contents.variables})
      for (Binding& binding : *table)
        binding.type = new_id(binding.type);
    if (!target_.is_sun())
      for (Binding& binding : contents.functions.entries)
        binding.type = new_id(binding.type);
    return contents;
  }

  /// The fields of a Sun function section, one to an entry.
  std::vector<Binding> as_signatures(const std::vector<Binding>& slots) const {
    const RecordFormat& format = target_.records;
    std::vector<Binding> fields;
    for (const Binding& slot : slots) {
      const Result<Type> function = resolve_function(dict_, slot.type);
      if (!function && slot.type != 0)
        fail(function.error().code, "function symbol %s has no usable type 0x%x", slot.name,
             slot.type);
      if (!function) {
        fields.push_back({"", 0});
        continue;
      }
      check_items(*function);
      const Record record = function->record();
      fields.push_back({"", CTF_K_FUNCTION << format.kind_shift() |
                                (record.has_note() ? format.root_bit() : 0) | record.vlen()});
      record.for_each_id_field([&](size_t field) {
        fields.push_back({"", new_id(record.word(field))});
      });
    }
    return fields;
  }

  void warn_of_losses() const {
    if (!target_.is_sun())
      return;
    if (const size_t count = dict_.variables.size())
      dict_.messages.warn("%zu variables are dropped, but for those that are data symbols: the "
                          "format has no variable section",
                          count);
    if (dict_.cu_name)
      dict_.messages.warn("the CU name %s is dropped: the format has none", dict_.cu_name);
    if (drops_symbols_)
      dict_.messages.warn("the types of symbols are dropped: the format needs a symbol table to "
                          "order them by, and none was given");
  }

  Dict& dict_;
  const Conversion& options_;
  const Dialect& target_;
  Fitted fitted_;
  std::optional<Fitted> parent_;
  bool uniquifies_;
  bool is_child_;
  bool drops_symbols_ = false;
  /// The positions in fitted_ of the types that are written, ascending.
  std::vector<uint32_t> kept_;
  /// When uniquifying, the written ID for each position in fitted_.
  std::vector<TypeId> final_ids_;
};

} // namespace

Buffer convert(Dict& dict, const Conversion& conversion) {
  return Converter(dict, conversion).run();
}

} // namespace ctf
