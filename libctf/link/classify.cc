// Gives every type its class. This is the only pass that reads all the input, so it is where a
// link's time goes: each type costs one key, built in place, and one comparison.
#include "link/link.h"
#include "support/limits.h"
#include "support/name_budget.h"
#include "support/parallel.h"

namespace ctf {
namespace {

[[gnu::always_inline]] inline bool is_cited_by_tag(Record record, const Strings& strings) {
  return record.name_space() < Namespace::enums && *strings[record.name()];
}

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
  explicit Classifier(Link& link) : link_(link), seed_(settings().hash_seed) {}

  Table<Tally> tallies;

  void classify_input(uint32_t number) {
    number_ = number;
    input_ = &link_.inputs[number];
    const Dict& dict = *input_->dict;
    own_.assign(dict.records.size(), Node{});
    if (dict.parent() && inherited_.size() < dict.parent()->records.size())
      inherited_.resize(dict.parent()->records.size());
    input_->discovered.reserve(dict.records.size());
    // A dict that was built rather than opened has spent the memory already.
    name_budget_ = dict.strings.added.empty() ? NameBudget(dict.header.body_size()) : NameBudget();
    warm(dict.sections[string_section]);
    warm(dict.sections[type_section]);

    for (uint32_t index = 0; index < own_.size(); ++index)
      if (own_[index].type == 0)
        classify(dict.at(index), own_[index], 0);
    count_occurrences();
    read_bindings();
    for (const uint32_t index : inherited_seen_)
      inherited_[index] = {};
    inherited_seen_.clear();
  }

private:
  struct Node {
    uint32_t citation; ///< 0 until known.
    uint32_t times_cited;
    ClassId type; ///< 0 until discovered.
  };
  static constexpr ClassId in_progress = UINT32_MAX;

  [[noreturn, gnu::cold]] void reject(int code, const char* problem, TypeId id) const {
    const char* cu_name = input_->cu_name ? input_->cu_name : "(unnamed)";
    fail(code, "%s (%u): %s %x in input file %s: %s", cu_name, number_, problem, id, input_->file,
         error_text(code));
  }

  /// Nothing else of `out_` may be in use, as this can move it.
  [[gnu::always_inline]] void put_text(const Strings& strings, StringRef ref) {
    constexpr size_t chunk = 32;
    const char* text = strings[ref];
    const size_t size = std::strlen(text) + 1;
    if (!name_budget_.spend(size)) [[unlikely]]
      reject(ECTF_CORRUPT, "names add up to more than the limit at string", ref);
    std::byte* to = out_.extend(size + chunk);
    out_.truncate(out_.size() - chunk);
    // A copy of fixed length has no branch to mispredict.
    if (size <= chunk && ref != 0 && uint64_t{ref} + chunk <= strings.stored.size()) [[likely]]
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
      key = link_.table.find({out_.data() + start, size}, hash);
      if (!key) [[unlikely]] {
        const ClassId tag = tag_of_new_class();
        key = link_.table.insert({out_.data() + start, size}, hash, tag);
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
    const uint32_t kind = CTF_K_STRUCT + static_cast<uint32_t>(record.name_space());
    RecordHead{0, Kind::forward, false, 0, kind}.write(out_.extend(Record::short_head));
    put_text(type.owner->strings, record.name());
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
    return id == 0 ? 0 : cite_slowly(scope, id, depth);
  }

  [[gnu::noinline]] uint32_t cite_slowly(const Dict& scope, TypeId id, unsigned depth) {
    const Result<Type> type = scope.find(id);
    if (!type)
      reject(type.error().code, "lookup failure for type", id);
    const bool is_own = type->owner == input_->dict.get();
    Node& node = (is_own ? own_ : inherited_)[type->index];
    ++node.times_cited;
    if (node.citation != 0)
      return node.citation;
    if (!is_own)
      inherited_seen_.push_back(type->index);

    if (is_cited_by_tag(type->record(), type->owner->strings)) {
      node.citation = Citation::by_tag(tag_of(*type)).word;
      if (!is_own)
        input_->parent_tags.push_back(Citation{node.citation}.target());
    } else if (node.type == in_progress) {
      reject(ECTF_CORRUPT, "a cycle that no tag breaks runs through type", id);
    } else if (depth == limits::link_nesting) {
      reject(ECTF_CORRUPT, "references nest too deeply at type", id);
    } else {
      classify(*type, node, depth + 1);
    }
    return node.citation;
  }

  /// Citing can build other keys above this one and move the buffer, hence the offset.
  [[gnu::always_inline]] void put_citation(size_t at, const Dict& scope, TypeId id,
                                           unsigned depth) {
    const uint32_t citation = cite(scope, id, depth);
    store(out_.data() + at, citation);
  }

  size_t put_head(Kind kind, uint32_t vlen, uint64_t size, size_t payload_size) {
    const RecordHead head{0, kind, false, vlen, size};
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
      write_member(out_.data() + at, {0, citation, member.bit_offset}, size);
    }
    put_text(scope.strings, record.name());
    for (uint32_t position = 0; position < count; ++position)
      put_text(scope.strings, record.member(position).name);
  }

  void put_enum(Type type) {
    const Record record = type.record();
    const uint32_t count = record.vlen();
    const size_t at = put_head(Kind::enumeration, count, record.size(), count * sizeof(Enumerator));
    for (uint32_t position = 0; position < count; ++position)
      store(out_.data() + at + position * sizeof(Enumerator),
            Enumerator{0, record.enumerator(position).cte_value});
    put_text(type.owner->strings, record.name());
    for (uint32_t position = 0; position < count; ++position)
      put_text(type.owner->strings, record.enumerator(position).cte_name);
  }

  void put_function(Type type, unsigned depth) {
    const Record record = type.record();
    const uint32_t count = record.vlen();
    const uint32_t returned = cite(*type.owner, record.reference(), depth);
    const size_t at = put_head(Kind::function, count, returned, round_up(count, 2) * 4);
    if (count % 2 != 0)
      store<uint32_t>(out_.data() + at + size_t{count} * 4, 0);
    for (uint32_t position = 0; position < count; ++position)
      put_citation(at + size_t{position} * 4, *type.owner, record.argument(position), depth);
  }

  [[gnu::always_inline]] void put_key(Type type, unsigned depth) {
    const Record record = type.record();
    const Dict& scope = *type.owner;
    const Kind kind = record.kind();
    switch (kind) {
    case Kind::structure:
    case Kind::union_:
      return put_container(type, depth);
    case Kind::enumeration:
      return put_enum(type);
    case Kind::function:
      put_function(type, depth);
      break;
    case Kind::array:
    case Kind::slice: {
      const size_t size = kind == Kind::array ? sizeof(Array) : sizeof(Slice);
      const size_t at = put_head(kind, 0, kind == Kind::array ? 0 : record.size(), size);
      std::memcpy(out_.data() + at, record.payload(), size);
      put_citation(at, scope, load<TypeId>(record.payload()), depth);
      if (kind == Kind::array)
        put_citation(at + 4, scope, record.array().cta_index, depth);
      break;
    }
    case Kind::integer:
    case Kind::floating:
      put_head(kind, 0, record.size(), 0);
      out_.put(record.word(record.head_size()));
      return put_text(scope.strings, record.name());
    case Kind::forward:
    case Kind::unknown:
      put_head(kind, 0, kind == Kind::forward ? record.forwarded_kind() : 0, 0);
      return put_text(scope.strings, record.name());
    default:
      put_head(kind, 0, cite(scope, record.reference(), depth), 0);
      if (kind == Kind::typedef_)
        return put_text(scope.strings, record.name());
    }
    out_.put('\0');
  }

  void classify(Type type, Node& node, unsigned depth) {
    node.type = in_progress;
    const size_t start = out_.size();
    put_key(type, depth);
    node.type =
        intern(start, [&] { return is_tagged(type.kind()) && *type.name() ? tag_of(type) : 0; });
    // A tag is worked out only if something cites it.
    if (!is_cited_by_tag(type.record(), type.owner->strings))
      node.citation = Citation::by_content(node.type).word;
    input_->discovered.push_back(type.id());
  }

  void count_occurrences() {
    const Dict& dict = *input_->dict;
    for (const TypeId id : input_->discovered) {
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
      const Record record = type.record();
      tally.is_root |= type.owner->dialect->is_sun() ? CTF_V2_INFO_ISROOT(type.info_for_gnu())
                                                     : record.is_root();
      if (const bool has_name = record.name() != 0;
          ((record.kind() == Kind::function) & has_name) && *type.name())
        input_->function_names.push_back({type.name(), node.type, weight});
    }
  }

  void read_bindings() {
    Dict& dict = *input_->dict;
    for (const BindingKind kind : binding_kinds) {
      if (kind == BindingKind::variable && link_.options.omit_variables)
        continue;
      const std::vector<Binding> all = dict.bindings(kind).read_all();
      std::vector<InputBinding>& into = input_->bindings[static_cast<size_t>(kind)];
      into.reserve(all.size());
      for (const Binding& binding : all) {
        if (binding.type == 0)
          continue;
        if (const Result<Type> type = dict.find(binding.type); !type)
          reject(type.error().code, "a variable or symbol refers to the missing type",
                 binding.type);
        into.push_back({binding.name, binding.type});
      }
    }
  }

  Link& link_;
  uint64_t seed_;
  NameBudget name_budget_;
  uint32_t number_ = 0;
  Input* input_ = nullptr;
  Table<Node> own_;
  /// For the types of the input's parent. Only the entries that were used are cleared.
  Table<Node> inherited_;
  std::vector<uint32_t> inherited_seen_;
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
void derive_properties(Link& link) {
  for (TypeClass& type : std::span(link.classes).subspan(1)) {
    const Record record = type.record();
    record.for_each_id_field(
        [&](size_t field) { type.cites_by_tag |= Citation{record.word(field)}.is_by_tag(); });
    const ClassId aliased = is_alias(record.kind()) ? Citation{record.reference()}.target() : 0;
    type.is_representable = is_alias(record.kind())
                                ? aliased != 0 && link.classes[aliased].is_representable
                                : record.kind() != Kind::unknown;
  }
}

} // namespace

void classify(Link& link) {
  size_t types = 0;
  for (const Input& input : link.inputs)
    types += input.dict->records.size();
  constexpr size_t types_worth_a_thread = 20000;
  link.workers = workers_for(types, types_worth_a_thread);
  link.class_storage = Buffer(types * sizeof(ClassId));
  auto* next = reinterpret_cast<ClassId*>(link.class_storage.data());
  for (Input& input : link.inputs) {
    input.classes = {next, input.dict->records.size()};
    next += input.classes.size();
  }

  std::vector<Classifier> classifiers;
  classifiers.reserve(link.workers);
  while (classifiers.size() < link.workers)
    classifiers.emplace_back(link);
  parallel_for(link.inputs.size(), link.workers,
               [&](unsigned worker, size_t number) { classifiers[worker].classify_input(number); });

  link.classes.resize(link.table.keys().size());
  for (ClassId id = 1; id < link.classes.size(); ++id) {
    link.classes[id].key = link.table.keys()[id];
    for (const Classifier& classifier : classifiers)
      if (id < classifier.tallies.size())
        add(link.classes[id], classifier.tallies[id]);
  }
  derive_properties(link);
}

} // namespace ctf
