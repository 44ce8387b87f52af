// Gives every type its class. This is the only pass that reads all the input, so it is where the
// time goes: each type costs one key, built in place, and one comparison.
#include "dedup/classes.h"
#include "dedup/detail_key.h"
#include "dedup/input_claims.h"
#include "dedup/name_chunks.h"
#include "support/name_budget.h"
#include "support/parallel.h"

#include <map>

namespace ctf {
namespace {

/// Reads a section into the cache in order, which is many times quicker than as it is needed.
void warm(Bytes section) {
  constexpr size_t cache_line = 64;
  constexpr size_t fits_in_cache = size_t{1} << 20;
  for (size_t at = 0; at < std::min(section.size(), fits_in_cache); at += cache_line)
    std::ignore = static_cast<std::byte>(*static_cast<const volatile std::byte*>(&section[at]));
}

struct NameKey {
  explicit NameKey(const char* name)
      : bytes(bytes_at(name, std::strlen(name) + 1)), hash(hash_bytes(name, bytes.size())) {}

  Bytes bytes;
  uint32_t hash;
};

/// What one thread knows of a class.
struct Acquaintance {
  Tally tally;
  /// Inputs include the same headers, so these guesses are mostly right, and spare both a hash and
  /// the table's cache miss: what followed the class last time, and how its tag was last defined.
  const ClassKey* successor = nullptr;
  const ClassKey* definition = nullptr;
  /// The classes of a pointer to it, and of it with const. They are a third of all types.
  std::array<ClassId, 2> derived{};
};

/// One thread's classifier. It takes inputs in ascending order.
class alignas(64) Classifier {
public:
  Classifier(Classification& all, const ClassRules& rules)
      : all_(all), rules_(rules), seed_(settings().hash_seed),
        past_tags_(rules.follows_gnu ? Namespace::enums : Namespace::ordinary) {}

  /// By ClassId.
  Table<Acquaintance> known{Acquaintance()};

  void classify_input(uint32_t number) {
    number_ = number;
    input_ = &all_.inputs[number];
    const Dict& dict = *input_->dict;
    own_.nodes.assign(dict.types().size(), Node{});
    own_.aim_at(dict, rules_);
    if (dict.parent())
      aim_at_parent(*input_->parent);
    if (rules_.follows_gnu)
      input_->discovered.reserve(dict.types().size());
    // A dict that was built rather than opened has spent the memory already.
    const uint64_t file_size = dict.strings().added_count() == 0 ? dict.stored_form().body_size : 0;
    name_budget_ = file_size != 0 ? NameBudget(file_size) : NameBudget();
    // Strings that many dicts share can be far more than each one uses.
    if (const std::string_view strings = dict.strings().stored().view();
        strings.size() / 8 <= dict.types().stored_bytes().size())
      warm(std::as_bytes(std::span(strings)));
    warm(dict.types().stored_bytes());
    warm(std::as_bytes(dict.types().records()));

    const bool is_annotated = dict.is_annotated();
    for (TypeIndex index; index.value < own_.size; ++index.value)
      if (own_.nodes[index].type == 0 && !(is_annotated && dict.at(index).is_annotation()))
        classify(own_, index, 0);
    weigh_occurrences();
    read_bindings();
    if (rules_.follows_gnu)
      for (const TypeIndex index : inherited_seen_)
        inherited_.nodes[index] = {};
    inherited_seen_.clear();
  }

private:
  struct Node {
    uint32_t citation; ///< 0 until known.
    uint32_t times_cited;
    ClassId type; ///< 0 until discovered.
  };
  static constexpr ClassId in_progress = UINT32_MAX;
  /// Recursion reads each record once, so it is used as deep as types usually nest.
  static constexpr unsigned recursion_depth = 24;

  /// The input or its parent, with what the loops need of it at hand.
  struct Scope {
    const Dict* dict = nullptr;
    const Record* records = nullptr;
    IdSpace ids = wide_ids;
    uint32_t size = 0;
    ChunkedNames names;
    /// Null unless they count.
    const Details* details = nullptr;
    ByIndex<Table<Node>> nodes;

    void aim_at(const Dict& next, const ClassRules& rules) {
      dict = &next;
      details =
          rules.compares_details && next.is_annotated() ? &next.types().facts().details() : nullptr;
      records = next.types().records().data();
      ids = next.ids();
      size = next.types().size();
      names = ChunkedNames(next.strings().stored());
      nodes.resize(std::max<size_t>(nodes.size(), size));
    }
    Record operator[](TypeIndex index) const { return records[index.value]; }
  };

  void aim_at_parent(uint32_t number) {
    if (number != parent_number_) {
      nodes_of_parents_[parent_number_] = std::exchange(inherited_.nodes, {});
      inherited_.nodes = std::move(nodes_of_parents_[number]);
      parent_number_ = number;
    }
    inherited_.aim_at(*all_.inputs[number].dict, rules_);
  }

  [[noreturn, gnu::cold]] void reject(int code, const char* problem, uint32_t number) const {
    const char* cu_name = input_->cu_name ? input_->cu_name : "(unnamed)";
    fail(code, "%s (%u): %s %x in input file %s: %s", cu_name, number_, problem, number,
         input_->file, error_text(code));
  }

  [[gnu::always_inline]] bool is_cited_by_tag(const Scope& scope, Record record) const {
    return record.name_space() < past_tags_ && *scope.dict->strings()[record.name()];
  }

  // Keys are built on a stack, since citing a type can build that one's first. Each has room for a
  // chunk for every name.

  /// Returns where the key starts in out_.
  [[gnu::always_inline]] size_t begin_key(const RecordHead& head, size_t payload, size_t names) {
    const size_t start = out_.size();
    head.write(out_.extend(head.length() + payload + names * name_chunk));
    return start;
  }

  /// Returns the end of the name. The buffer can move, and `to` lies in it.
  [[gnu::always_inline]] std::byte* put_name(std::byte* to, const Scope& scope, ChunkedNames names,
                                             StringRef ref) {
    if (names.has(ref)) [[likely]]
      if (const size_t size = copy_chunk(to, names.base + ref.value)) [[likely]]
        return to + size;
    if (ref)
      return put_long_name(to, scope, ref);
    *to = {};
    return to + 1;
  }

  [[gnu::noinline]] std::byte* put_long_name(const std::byte* to, const Scope& scope,
                                             StringRef ref) {
    const char* text = scope.dict->strings()[ref];
    const size_t size = std::strlen(text) + 1;
    if (!name_budget_.spend(size))
      reject(ECTF_CORRUPT, "names add up to more than the limit at string", ref.value);
    const size_t at = to - out_.data();
    out_.extend(size);
    std::memcpy(out_.data() + at, text, size);
    return out_.data() + at + size;
  }

  [[gnu::noinline]] std::byte* put_details(std::byte* to, const Scope& scope, TypeIndex index) {
    const DetailList details = scope.details->of(index);
    const size_t at = to - out_.data();
    out_.extend(details.size() * (sizeof(DetailKey) + name_chunk));
    to = out_.data() + at;
    for (const Detail& detail : details) {
      store(to, DetailKey::of(detail));
      to = put_name(to + sizeof(DetailKey), scope, scope.names, detail.name);
    }
    return to;
  }

  /// Drops the key from the stack, and returns its class. `guess()` gives the place of a guess.
  template <class Guess>
  [[gnu::always_inline]] ClassId intern(size_t start, const std::byte* end, ClassId tag,
                                        Guess guess) {
    const Bytes built{out_.data() + start, end};
    const ClassKey* key = guess();
    if (!key || key->size != built.size() ||
        std::memcmp(key->bytes(), built.data(), built.size()) != 0)
      guess() = key = look_up(built, tag);
    out_.truncate(start);
    previous_ = key->id;
    __builtin_prefetch(known[previous_].successor);
    return key->id;
  }

  [[gnu::always_inline]] ClassId intern(size_t start, const std::byte* end) {
    return intern(
        start, end, 0, [this]() -> auto& { return known[previous_].successor; });
  }

  [[gnu::noinline]] const ClassKey* look_up(Bytes built, ClassId tag) {
    const auto hash = static_cast<uint32_t>(hash_bytes(built.data(), built.size(), seed_));
    const ClassKey* key = all_.table.find(built, hash);
    if (!key)
      key = all_.table.insert(built, hash, tag);
    if (key->id >= known.size())
      known.resize(std::bit_ceil(size_t{key->id} + 1));
    return key;
  }

  [[gnu::noinline]] ClassId tag_of(const Scope& scope, Record record) {
    const auto kind = static_cast<uint32_t>(kind_of_tag(record.name_space()));
    const size_t start = begin_key({{}, Kind::forward, false, 0, kind}, 0, 1);
    return intern(start, put_name(out_.data() + start + Record::short_head, scope, scope.names,
                                  record.name()));
  }

  [[gnu::always_inline]] uint32_t cite(Scope& scope, TypeId id, unsigned depth) {
    if (const TypeIndex index = scope.ids.index_of(id); index.value < scope.size) [[likely]] {
      Node& node = scope.nodes[index];
      ++node.times_cited;
      if (node.citation == 0)
        discover(scope, index, depth);
      return node.citation;
    }
    return id ? cite_inherited(scope, id, depth) : 0;
  }

  Scope& scope_of(const Scope& scope, TypeId id) {
    const Result<Type> type = scope.dict->find(id);
    if (!type)
      reject(type.error().code, "lookup failure for type", id.value);
    return type->owner == own_.dict ? own_ : inherited_;
  }

  [[gnu::noinline]] uint32_t cite_inherited(const Scope& scope, TypeId id, unsigned depth) {
    const Citation citation{cite(scope_of(scope, id), id, depth)};
    if (!rules_.follows_gnu && !citation.is_by_tag())
      ++known[citation.target()].tally.weight;
    return citation.word;
  }

  /// For a type that is cited by content, and has no class yet.
  [[gnu::always_inline]] void check_for_cycle(const Scope& scope, TypeIndex index) const {
    if (scope.nodes[index].type == in_progress)
      reject(ECTF_CORRUPT, "a cycle that no tag breaks runs through type",
             scope.ids.id_at(index).value);
  }

  /// Works out the type's citation.
  [[gnu::noinline]] void discover(Scope& scope, TypeIndex index, unsigned depth) {
    if (is_cited_by_tag(scope, scope[index])) {
      const ClassId tag = tag_of(scope, scope[index]);
      scope.nodes[index].citation = Citation::by_tag(tag).word;
      if (&scope == &inherited_) {
        inherited_seen_.push_back(index);
        input_->parent_tags.push_back(tag);
      }
      return;
    }
    check_for_cycle(scope, index);
    if (depth < recursion_depth)
      classify(scope, index, depth + 1);
    else
      classify_without_recursion(scope, index);
  }

  /// Classifies what each type cites before the type, in the order that recursion would.
  [[gnu::noinline]] void classify_without_recursion(Scope& first_scope, TypeIndex first) {
    struct Level {
      Scope* scope;
      TypeIndex index;
      uint32_t next_field;
    };
    std::vector<Level> levels{{&first_scope, first, 0}};
    while (!levels.empty()) {
      const auto [scope, index, at] = levels.back();
      ++levels.back().next_field;
      scope->nodes[index].type = in_progress;
      const IdFields fields = (*scope)[index].id_fields();
      if (at == fields.size()) {
        classify(*scope, index, recursion_depth);
        levels.pop_back();
      } else if (const TypeId id = (*scope)[index].id_in(fields[at])) {
        Scope& owner = scope_of(*scope, id);
        const TypeIndex cited = owner.ids.index_of(id);
        if (owner.nodes[cited].citation == 0 && !is_cited_by_tag(owner, owner[cited])) {
          check_for_cycle(owner, cited);
          levels.push_back({&owner, cited, 0});
        }
      }
    }
  }

  /// Copies fields of a record to `at` in out_, which citing can move.
  [[gnu::always_inline]] void put_fields(const Fields& fields, const std::byte*& from, size_t& at,
                                         Scope& scope, unsigned depth) {
#pragma GCC unroll 3
    for (const Field field : fields) {
      if (field == Field::type) {
        const uint32_t citation = cite(scope, load<TypeId>(from), depth);
        store(out_.data() + at, citation);
      } else if (field == Field::name) {
        store(out_.data() + at, StringRef());
      } else {
        std::memcpy(out_.data() + at, from, bytes_in(field));
      }
      from += bytes_in(field);
      at += bytes_in(field);
    }
  }

  [[gnu::always_inline]] uint64_t head_word(HeadWord meaning, Scope& scope, Record record,
                                            unsigned depth) {
    switch (meaning) {
    case HeadWord::size:
      return record.size();
    case HeadWord::reference:
      return cite(scope, record.reference(), depth);
    case HeadWord::tag:
      return record.forwarded_kind();
    case HeadWord::unused:
      break;
    }
    return 0;
  }

  /// `tag` is that of a definition, or 0.
  template <Kind like>
  [[gnu::noinline]] ClassId class_of(Scope& scope, TypeIndex index, Record record, ClassId tag,
                                     unsigned depth) {
    static constexpr RecordLayout layout = row_of(like).layout;
    constexpr bool has_item_names = layout.item.count(Field::name) != 0;
    const uint32_t count = has_items(like) ? record.vlen() : 0;
    const RecordHead head{
        {}, record.kind(), false, count, head_word(layout.head, scope, record, depth)};

    const bool has_details =
        like != Kind::unknown && scope.details && !scope.details->of(index).empty();
    const bool is_derived =
        like == Kind::pointer && (head.kind == like || head.kind == Kind::const_) && !has_details;
    const auto derived = [&]() -> ClassId& {
      return known[Citation{static_cast<uint32_t>(head.size)}.target()].derived[head.kind == like];
    };
    if (is_derived && derived() != 0)
      return derived();

    const size_t item = has_members(like) ? Record::member_size(head.size) : layout.item.bytes();
    const size_t padding = layout.pads_items && count % 2 != 0 ? item : 0;
    const size_t start = begin_key(head, layout.fixed.bytes() + count * item + padding,
                                   1 + (has_item_names ? count : 0));
    size_t at = start + head.length();
    const std::byte* from = record.payload();
    put_fields(layout.fixed, from, at, scope, depth);
    for (uint32_t position = 0; position < count; ++position) {
      put_fields(layout.item, from, at, scope, depth);
      if (item != layout.item.bytes()) [[unlikely]]
        put_fields({Field::word}, from, at, scope, depth);
    }
    std::byte* to = out_.data() + at;
    if (padding != 0)
      to = std::fill_n(to, layout.item.bytes(), std::byte{});

    const ChunkedNames names = scope.names;
    to = put_name(to, scope, names, layout.has_own_name ? record.name() : StringRef());
    if constexpr (has_item_names)
      for (const std::byte* each = record.payload(); each != from; each += item)
        to = put_name(to, scope, names, load<StringRef>(each));
    if (has_details)
      to = put_details(to, scope, index);

    if (is_tagged(like) && tag != 0)
      return intern(
          start, to, tag, [&]() -> auto& { return known[tag].definition; });
    const ClassId id = intern(start, to);
    if (is_derived)
      derived() = id;
    return id;
  }

  void classify(Scope& scope, TypeIndex index, unsigned depth) {
    Node& node = scope.nodes[index];
    const Record record = scope[index];
    node.type = in_progress;
    ClassId id = 0;
    with_layout_of(
        record.kind(), [&]<Kind like>() __attribute__((always_inline)) {
          ClassId tag = 0;
          if constexpr (is_tagged(like) || like == Kind::forward)
            if (record.name_space() < Namespace::ordinary &&
                *scope.dict->strings()[record.name()]) {
              tag = node.citation != 0 ? Citation{node.citation}.target() : tag_of(scope, record);
              if (record.name_space() < past_tags_)
                node.citation = Citation::by_tag(tag).word;
            }
          const bool is_forward =
              like == Kind::forward || (like == Kind::enumeration && rules_.reads_empty_forwards &&
                                        is_empty_forward(record, *scope.dict));
          id = is_forward && tag != 0 ? tag : class_of<like>(scope, index, record, tag, depth);
        });
    node.type = id;
    if (node.citation == 0)
      node.citation = Citation::by_content(id).word;

    Tally& tally = known[id].tally;
    tally.count += &scope == &own_ || rules_.follows_gnu;
    if (!tally.first.id)
      tally.first = {number_, scope.ids.id_at(index)};
    if (!tally.is_root)
      tally.is_root = scope.dict->at(index).acts_as_root();
    if (&scope == &inherited_) [[unlikely]]
      inherited_seen_.push_back(index);
    if (rules_.follows_gnu)
      input_->discovered.push_back(scope.ids.id_at(index));
  }

  void weigh_occurrences() {
    for (TypeIndex index; index.value < own_.size; ++index.value) {
      const Node node = own_.nodes[index];
      input_->classes[index] = node.type;
      known[node.type].tally.weight += uint64_t{node.times_cited} + 1;
    }
    if (!rules_.follows_gnu)
      return;
    for (const TypeIndex index : inherited_seen_)
      if (const Node node = inherited_.nodes[index]; node.type != 0)
        known[node.type].tally.weight += node.times_cited;

    for (const TypeId id : input_->discovered)
      if (const Type type = *own_.dict->find(id); type.kind() == Kind::function && *type.name()) {
        const bool is_own = type.owner == own_.dict;
        const Node node = (is_own ? own_ : inherited_).nodes[type.index];
        input_->function_names.push_back({type.name(), node.type, node.times_cited + is_own});
      }
  }

  void read_bindings() {
    constexpr size_t ahead = 16;
    for (const BindingKind kind : binding_kinds) {
      if (!(kind == BindingKind::variable ? rules_.reads_variables : rules_.reads_symbols))
        continue;
      const std::vector<Binding> all = entries_of(*input_, kind);
      names_.clear();
      for (const Binding& binding : all) {
        names_.emplace_back(binding.name);
        if (names_.size() <= ahead)
          all_.names.prefetch(names_.back().hash);
        if (!name_budget_.spend(names_.back().bytes.size()))
          reject(ECTF_CORRUPT, "names add up to more than the limit at entry", names_.size());
      }
      std::vector<InputBinding>& into = input_->bindings[kind];
      into.reserve(all.size());
      for (size_t at = 0; at < all.size(); ++at) {
        if (at + ahead < all.size())
          all_.names.prefetch(names_[at + ahead].hash);
        if (all[at].type)
          into.push_back(bind(names_[at], all[at].type, all[at].linkage));
      }
    }
  }

  InputBinding bind(NameKey name, TypeId id, Linkage linkage) {
    const Result<Type> type = own_.dict->find(id);
    if (!type)
      reject(type.error().code, "a variable or symbol refers to the missing type", id.value);
    const ClassKey* key = all_.names.find(name.bytes, name.hash);
    if (!key)
      key = all_.names.insert(name.bytes, name.hash, 0);
    // Another thread may be classifying the parent, so its types are left for later.
    return {reinterpret_cast<const char*>(key->bytes()), key->id, id,
            type->owner == own_.dict ? own_.nodes[type->index].type : 0, linkage};
  }

  Classification& all_;
  ClassRules rules_;
  uint64_t seed_;
  /// The name spaces below this are cited by tag.
  Namespace past_tags_;
  NameBudget name_budget_;
  uint32_t number_ = 0;
  Input* input_ = nullptr;
  Scope own_;
  /// GNU counts the parent's types again for each child that leads to them, so there the nodes that
  /// were used are cleared. Otherwise they serve all the children.
  Scope inherited_;
  uint32_t parent_number_ = UINT32_MAX;
  std::map<uint32_t, ByIndex<Table<Node>>> nodes_of_parents_;
  std::vector<TypeIndex> inherited_seen_;
  std::vector<NameKey> names_;
  ClassId previous_ = 0;
  Buffer out_;
};

void add(Tally& total, const Tally& part) {
  if (!part.first.id)
    return;
  if (!total.first.id || part.first.input < total.first.input)
    total.first = part.first;
  total.count += part.count;
  total.weight += part.weight;
  total.is_root |= part.is_root;
}

/// Classes are numbered after what they cite, so one ascending pass settles these.
void derive_properties(Table<TypeClass>& classes) {
  for (TypeClass& type : std::span(classes).subspan(1)) {
    const Record record = type.record();
    record.for_each_id_field(
        [&](size_t field) { type.cites_by_tag |= Citation{record.word(field)}.is_by_tag(); });
    const ClassId aliased =
        is_alias(record.kind()) ? Citation{record.reference().value}.target() : 0;
    type.is_representable = is_alias(record.kind())
                                ? aliased != 0 && classes[aliased].is_representable
                                : record.kind() != Kind::unknown;
  }
}

std::vector<Input> with_parents(std::vector<SourceDict> sources) {
  std::vector<Input> inputs;
  IntegerMap<uint64_t> ordinals;
  const auto key_of = [](const Dict* dict) { return reinterpret_cast<uintptr_t>(dict); };
  const auto add = [&](SourceDict source) {
    inputs.push_back({std::move(source)});
    ordinals[key_of(inputs.back().dict.get())] = inputs.size();
  };
  inputs.reserve(sources.size());
  for (SourceDict& source : sources)
    add(std::move(source));
  for (size_t number = 0; number < inputs.size(); ++number) {
    inputs[number].dict->check_readable();
    Dict* parent = inputs[number].dict->parent();
    if (!parent)
      continue;
    if (parent->is_child())
      fail(ECTF_CORRUPT, "the parent of input file %s is itself a child", inputs[number].file);
    if (ordinals.find(key_of(parent)) == 0)
      add({DictRef(parent), inputs[number].file, parent->cu_name()});
    inputs[number].parent = ordinals.find(key_of(parent)) - 1;
    ++inputs[*inputs[number].parent].children;
  }
  return inputs;
}

} // namespace

Classification::Classification(std::vector<SourceDict> sources, const ClassRules& rules)
    : inputs(with_parents(std::move(sources))) {
  size_t types = 0;
  size_t most_types = 0;
  for (const Input& input : inputs) {
    types += input.dict->types().size();
    most_types = std::max(most_types, input.dict->types().size());
  }
  // One large input is seldom repeated by the others.
  const size_t expected_classes = std::min(types, 2 * most_types);
  table.make_room(expected_classes);
  names.make_room(rules.reads_symbols ? most_types : 0);
  constexpr size_t types_worth_a_thread = 20000;
  workers = workers_for(types, types_worth_a_thread);
  class_storage = Buffer(types * sizeof(ClassId));
  auto* next = reinterpret_cast<ClassId*>(class_storage.data());
  for (Input& input : inputs) {
    input.classes = std::span{next, input.dict->types().size()};
    next += input.classes.size();
  }

  if (rules.reads_symbols && !rules.follows_gnu)
    find_claims(inputs, rules, workers);
  std::vector<Classifier> classifiers;
  classifiers.reserve(workers);
  while (classifiers.size() < workers)
    classifiers.emplace_back(*this, rules).known.reserve(std::bit_ceil(expected_classes));
  parallel_for(inputs.size(), workers,
               [&](unsigned worker, size_t number) { classifiers[worker].classify_input(number); });

  table.forget_outgrown();
  names.forget_outgrown();
  classes.resize(table.keys().size());
  for (ClassId id = 1; id < classes.size(); ++id) {
    classes[id].key = table.keys()[id];
    for (const Classifier& classifier : classifiers)
      if (id < classifier.known.size())
        add(classes[id], classifier.known[id].tally);
  }
  derive_properties(classes);
  update_bindings([](ClassId type) { return type == 0; });
}

uint32_t Classification::number_of_name(const char* name) const {
  const NameKey wanted(name);
  const ClassKey* key = names.find(wanted.bytes, wanted.hash);
  return key ? key->id : 0;
}

} // namespace ctf
