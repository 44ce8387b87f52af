// Gives every type its class. This is the only pass that reads all the input, so it is where the
// time goes: each type costs one key, built in place, and one comparison.
#include "dedup/classes.h"
#include "support/name_budget.h"
#include "support/parallel.h"

namespace ctf {
namespace {

/// Reads a section into the cache in order, which is many times quicker than as it is needed.
void warm(Bytes section) {
  constexpr size_t cache_line = 64;
  constexpr size_t fits_in_cache = size_t{1} << 20;
  for (size_t at = 0; at < std::min(section.size(), fits_in_cache); at += cache_line)
    std::ignore = static_cast<std::byte>(*static_cast<const volatile std::byte*>(&section[at]));
}

/// One thread's classifier. It takes inputs in ascending order.
class alignas(64) Classifier {
public:
  Classifier(Classification& all, const ClassRules& rules)
      : all_(all), rules_(rules), seed_(settings().hash_seed),
        past_tags_(rules.follows_gnu ? Namespace::enums : Namespace::ordinary) {}

  Table<Tally> tallies;

  void classify_input(uint32_t number) {
    number_ = number;
    input_ = &all_.inputs[number];
    const Dict& dict = *input_->dict;
    own_.assign(dict.types().size(), Node{});
    if (dict.parent() && inherited_.size() < dict.parent()->types().size())
      inherited_.resize(dict.parent()->types().size());
    discovered_.clear();
    discovered_.reserve(dict.types().size());
    // A dict that was built rather than opened has spent the memory already.
    const uint64_t file_size = dict.strings().added_count() == 0 ? dict.stored_form().body_size : 0;
    name_budget_ = file_size != 0 ? NameBudget(file_size) : NameBudget();
    warm(std::as_bytes(std::span(dict.strings().stored().view())));
    warm(dict.types().stored_bytes());

    for (const Type type : dict.own_types())
      if (own_[type.index].type == 0)
        classify(type, own_[type.index], 0);
    count_occurrences();
    read_bindings();
    for (const TypeIndex index : inherited_seen_)
      inherited_[index] = {};
    inherited_seen_.clear();
    if (rules_.follows_gnu)
      input_->discovered = std::move(discovered_);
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

  [[gnu::always_inline]] bool is_cited_by_tag(Type type) const {
    return type.record().name_space() < past_tags_ && *type.name();
  }

  [[noreturn, gnu::cold]] void reject(int code, const char* problem, uint32_t number) const {
    const char* cu_name = input_->cu_name ? input_->cu_name : "(unnamed)";
    fail(code, "%s (%u): %s %x in input file %s: %s", cu_name, number_, problem, number,
         input_->file, error_text(code));
  }

  /// Nothing else of `out_` may be in use, as this can move it.
  [[gnu::always_inline]] void put_text(const Strings& strings, StringRef ref) {
    constexpr size_t chunk = 32;
    const char* text = strings[ref];
    const size_t size = std::strlen(text) + 1;
    if (!name_budget_.spend(size)) [[unlikely]]
      reject(ECTF_CORRUPT, "names add up to more than the limit at string", ref.value);
    std::byte* to = out_.extend(size + chunk);
    out_.truncate(out_.size() - chunk);
    // A copy of fixed length has no branch to mispredict.
    if (size <= chunk && ref && uint64_t{ref.value} + chunk <= strings.stored().size()) [[likely]]
      std::memcpy(to, text, chunk);
    else
      std::memcpy(to, text, size);
  }

  /// Interns the key that runs from `start` to the end of out_, and drops it from there.
  template <class Tag> [[gnu::always_inline]] ClassId intern(size_t start, Tag tag_of_new_class) {
    const size_t size = out_.size() - start;
    // Inputs include the same headers, so what followed a class last time mostly follows it again.
    // The guess has been fetched by now, and spares both the hash and the table's cache miss.
    const ClassKey* key = successors_[previous_];
    if (!key || key->size != size || std::memcmp(key->bytes(), out_.data() + start, size) != 0) {
      const auto hash = static_cast<uint32_t>(hash_bytes(out_.data() + start, size, seed_));
      key = all_.table.find({out_.data() + start, size}, hash);
      if (!key) [[unlikely]] {
        const ClassId tag = tag_of_new_class();
        key = all_.table.insert({out_.data() + start, size}, hash, tag);
      }
      successors_[previous_] = key;
      if (key->id >= successors_.size()) [[unlikely]]
        successors_.resize(std::bit_ceil(size_t{key->id} + 1));
    }
    out_.truncate(start);
    previous_ = key->id;
    __builtin_prefetch(successors_[previous_]);
    return key->id;
  }

  [[gnu::noinline]] ClassId tag_of(Type type) {
    const Record record = type.record();
    const size_t start = out_.size();
    const auto kind = static_cast<uint32_t>(kind_of_tag(record.name_space()));
    RecordHead{{}, Kind::forward, false, 0, kind}.write(out_.extend(Record::short_head));
    put_text(type.owner->strings(), record.name());
    return intern(start, [] { return 0; });
  }

  [[gnu::always_inline]] uint32_t cite(const Dict& scope, TypeId id, unsigned depth) {
    if (&scope == input_->dict.get() && scope.owns(id)) [[likely]] {
      Node& node = own_[scope.own(id).index];
      if (node.citation != 0) [[likely]] {
        ++node.times_cited;
        return node.citation;
      }
    }
    return id ? cite_slowly(scope, id, depth) : 0;
  }

  [[gnu::always_inline]] Type find(const Dict& scope, TypeId id) const {
    const Result<Type> type = scope.find(id);
    if (!type)
      reject(type.error().code, "lookup failure for type", id.value);
    return *type;
  }

  [[gnu::always_inline]] Node& node_of(Type type) {
    return (type.owner == input_->dict.get() ? own_ : inherited_)[type.index];
  }

  /// For a type that is cited by content, and has no class yet.
  void check_for_cycle(Type type) {
    if (node_of(type).type == in_progress)
      reject(ECTF_CORRUPT, "a cycle that no tag breaks runs through type", type.id().value);
  }

  [[gnu::noinline]] uint32_t cite_slowly(const Dict& scope, TypeId id, unsigned depth) {
    const Type type = find(scope, id);
    const bool is_own = type.owner == input_->dict.get();
    Node& node = node_of(type);
    if (node.times_cited++ == 0 && !is_own)
      inherited_seen_.push_back(type.index);
    if (node.citation != 0)
      return node.citation;

    if (is_cited_by_tag(type)) {
      node.citation = Citation::by_tag(tag_of(type)).word;
      if (!is_own && rules_.follows_gnu)
        input_->parent_tags.push_back(Citation{node.citation}.target());
      return node.citation;
    }
    check_for_cycle(type);
    if (depth < recursion_depth)
      classify(type, node, depth + 1);
    else
      classify_without_recursion(type);
    return node.citation;
  }

  /// Classifies what each type cites before the type, in the order that recursion would.
  [[gnu::noinline]] void classify_without_recursion(Type start) {
    struct Level {
      Type type;
      uint32_t next_field;
    };
    std::vector<Level> levels{{start, 0}};
    while (!levels.empty()) {
      const Type type = levels.back().type;
      const IdFields fields = type.record().id_fields();
      const uint32_t at = levels.back().next_field++;
      node_of(type).type = in_progress;
      if (at == fields.size()) {
        classify(type, node_of(type), recursion_depth);
        levels.pop_back();
      } else if (const TypeId id = type.record().id_in(fields[at])) {
        const Type cited = find(*type.owner, id);
        if (node_of(cited).citation == 0 && !is_cited_by_tag(cited)) {
          check_for_cycle(cited);
          levels.push_back({cited, 0});
        }
      }
    }
  }

  /// Citing can build other keys above this one and move the buffer, hence the offset.
  [[gnu::always_inline]] void put_citation(size_t at, const Dict& scope, TypeId id,
                                           unsigned depth) {
    const uint32_t citation = cite(scope, id, depth);
    store(out_.data() + at, citation);
  }

  size_t put_head(Kind kind, uint32_t vlen, uint64_t size, size_t payload_size) {
    const RecordHead head{{}, kind, false, vlen, size};
    head.write(out_.extend(head.length() + payload_size));
    return out_.size() - payload_size;
  }

  void put_container(Type type, unsigned depth) {
    const Record record = type.record();
    const Dict& scope = *type.owner;
    const uint32_t count = record.vlen();
    const uint64_t size = record.size();
    const size_t stride = Record::member_size(size);
    size_t at = put_head(record.kind(), count, size, count * stride);
    for (uint32_t position = 0; position < count; ++position, at += stride) {
      const Member member = record.member(position);
      const uint32_t citation = cite(scope, member.type, depth);
      write_member(out_.data() + at, {{}, TypeId(citation), member.bit_offset}, size);
    }
    put_text(scope.strings(), record.name());
    for (uint32_t position = 0; position < count; ++position)
      put_text(scope.strings(), record.member(position).name);
  }

  /// Copies fields of a record to `at` in its key.
  [[gnu::always_inline]] void put_fields(const Fields& fields, const std::byte*& from, size_t& at,
                                         const Dict& scope, unsigned depth) {
#pragma GCC unroll 3
    for (const Field field : fields) {
      if (field == Field::type)
        put_citation(at, scope, load<TypeId>(from), depth);
      else if (field == Field::name)
        store(out_.data() + at, StringRef());
      else
        std::memcpy(out_.data() + at, from, bytes_in(field));
      from += bytes_in(field);
      at += bytes_in(field);
    }
  }

  [[gnu::always_inline]] uint64_t head_word(HeadWord meaning, Type type, unsigned depth) {
    switch (meaning) {
    case HeadWord::size:
      return type.record().size();
    case HeadWord::reference:
      return cite(*type.owner, type.record().reference(), depth);
    case HeadWord::tag:
      return type.record().forwarded_kind();
    case HeadWord::unused:
      break;
    }
    return 0;
  }

  template <Kind like> [[gnu::always_inline]] void put_key(Type type, unsigned depth) {
    static constexpr RecordLayout layout = row_of(like).layout;
    const Record record = type.record();
    const Dict& scope = *type.owner;
    const uint32_t count = has_items(like) ? record.vlen() : 0;
    const size_t padding = layout.pads_items && count % 2 != 0 ? layout.item.bytes() : 0;
    size_t at = put_head(record.kind(), count, head_word(layout.head, type, depth),
                         layout.fixed.bytes() + size_t{count} * layout.item.bytes() + padding);
    const std::byte* from = record.payload();
    put_fields(layout.fixed, from, at, scope, depth);
    for (uint32_t position = 0; position < count; ++position)
      put_fields(layout.item, from, at, scope, depth);
    if (padding != 0)
      std::memset(out_.data() + at, 0, layout.item.bytes());

    if (layout.has_own_name)
      put_text(scope.strings(), record.name());
    else
      out_.put('\0');
    if constexpr (layout.item.count(Field::name) != 0)
      for (uint32_t position = 0; position < count; ++position)
        put_text(scope.strings(), record.item_name(position));
  }

  void classify(Type type, Node& node, unsigned depth) {
    node.type = in_progress;
    const size_t start = out_.size();
    with_layout_of(
        type.kind(), [&]<Kind like>() __attribute__((always_inline)) {
          if constexpr (has_members(like))
            put_container(type, depth);
          else
            put_key<like>(type, depth);
        });
    node.type =
        intern(start, [&] { return is_tagged(type.kind()) && *type.name() ? tag_of(type) : 0; });
    // A tag is worked out only if something cites it.
    if (!is_cited_by_tag(type))
      node.citation = Citation::by_content(node.type).word;
    discovered_.push_back(type.id());
  }

  void count_occurrences() {
    const Dict& dict = *input_->dict;
    for (const TypeId id : discovered_) {
      const Type type = *dict.find(id);
      const bool is_own = type.owner == &dict;
      const Node node = (is_own ? own_ : inherited_)[type.index];
      if (is_own)
        input_->classes[type.index] = node.type;
      if (node.type >= tallies.size()) [[unlikely]]
        tallies.resize(successors_.size());

      Tally& tally = tallies[node.type];
      const uint32_t weight = node.times_cited + is_own;
      if (tally.count++ == 0)
        tally.first = {number_, id};
      tally.weight += weight;
      tally.is_root |= type.acts_as_root();
      if (rules_.follows_gnu && type.kind() == Kind::function && *type.name())
        input_->function_names.push_back({type.name(), node.type, weight});
    }
  }

  void read_bindings() {
    const Dict& dict = *input_->dict;
    for (const BindingKind kind : binding_kinds) {
      if (!(kind == BindingKind::variable ? rules_.reads_variables : rules_.reads_symbols))
        continue;
      const std::vector<Binding> all = dict.bindings(kind).read_all();
      std::vector<InputBinding>& into = input_->bindings[kind];
      into.reserve(all.size());
      for (const Binding& binding : all) {
        if (!binding.type)
          continue;
        if (const Result<Type> type = dict.find(binding.type); !type)
          reject(type.error().code, "a variable or symbol refers to the missing type",
                 binding.type.value);
        into.push_back({binding.name, binding.type});
      }
    }
  }

  Classification& all_;
  ClassRules rules_;
  uint64_t seed_;
  /// The name spaces below this are cited by tag.
  Namespace past_tags_;
  NameBudget name_budget_;
  uint32_t number_ = 0;
  Input* input_ = nullptr;
  ByIndex<Table<Node>> own_;
  /// For the types of the input's parent. Only the entries that were used are cleared.
  ByIndex<Table<Node>> inherited_;
  std::vector<TypeIndex> inherited_seen_;
  Table<TypeId> discovered_;
  Table<const ClassKey*> successors_{nullptr};
  ClassId previous_ = 0;
  /// A stack of the keys being built.
  Buffer out_;
};

void add(Tally& total, const Tally& part) {
  if (part.count == 0)
    return;
  if (total.count == 0 || part.first.input < total.first.input)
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
    Dict* parent = inputs[number].dict->parent();
    if (!parent)
      continue;
    if (parent->is_child())
      fail(ECTF_CORRUPT, "the parent of input file %s is itself a child", inputs[number].file);
    if (ordinals.find(key_of(parent)) == 0)
      add({DictRef(parent), inputs[number].file, parent->cu_name()});
    inputs[number].parent = ordinals.find(key_of(parent)) - 1;
  }
  return inputs;
}

} // namespace

Classification::Classification(std::vector<SourceDict> sources, const ClassRules& rules)
    : inputs(with_parents(std::move(sources))) {
  size_t types = 0;
  for (const Input& input : inputs)
    types += input.dict->types().size();
  constexpr size_t types_worth_a_thread = 20000;
  workers = workers_for(types, types_worth_a_thread);
  class_storage = Buffer(types * sizeof(ClassId));
  auto* next = reinterpret_cast<ClassId*>(class_storage.data());
  for (Input& input : inputs) {
    input.classes = std::span{next, input.dict->types().size()};
    next += input.classes.size();
  }

  std::vector<Classifier> classifiers;
  classifiers.reserve(workers);
  while (classifiers.size() < workers)
    classifiers.emplace_back(*this, rules);
  parallel_for(inputs.size(), workers,
               [&](unsigned worker, size_t number) { classifiers[worker].classify_input(number); });

  classes.resize(table.keys().size());
  for (ClassId id = 1; id < classes.size(); ++id) {
    classes[id].key = table.keys()[id];
    for (const Classifier& classifier : classifiers)
      if (id < classifier.tallies.size())
        add(classes[id], classifier.tallies[id]);
  }
  derive_properties(classes);
}

} // namespace ctf
