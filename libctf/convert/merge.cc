#include "convert/merge.h"

#include "convert/annotations.h"
#include "convert/roots.h"
#include "dedup/array_order.h"
#include "query/claims.h"
#include "query/details.h"
#include "query/labels.h"
#include "support/parallel.h"

namespace ctf {
namespace {

/// Where the types of the sources went, and where the bindings came from.
struct MergeNotes final : Attachment {
  struct Range {
    size_t start;
    size_t size;
  };
  /// By the identity of the source.
  IntegerMap<uint32_t, Range> ranges;
  /// The first is unused, so that no range starts at 0.
  Table<TypeId> ids{TypeId()};
  /// Those of all the sources, under the new IDs.
  Table<Claim> claims;
  Arena texts;
  Arena annotation_texts;
  /// How many bindings the merge itself made.
  ByBindingKind<size_t> binding_counts{};
  bool has_callers_bindings = false;
};

const MergeNotes* notes_of(const Dict& dict) {
  return static_cast<const MergeNotes*>(dict.attached().merge_notes.get());
}

std::span<const Binding> bindings_added_by_caller(const Dict& dict, BindingKind kind) {
  const std::span<const Binding> all = dict.bindings(kind).added();
  return all.subspan(notes_of(dict) ? std::min(notes_of(dict)->binding_counts[kind], all.size())
                                    : 0);
}

std::vector<SourceDict> as_sources(std::span<Dict* const> dicts, CommonArrayOrder& order) {
  std::vector<SourceDict> sources;
  for (Dict* dict : dicts)
    sources.push_back(
        {order.conform(*dict), dict->cu_name() ? dict->cu_name() : "(unnamed)", dict->cu_name()});
  return sources;
}

/// A raw dict does not record its data model, so any that does overrules it.
const Dict& witness_of_data_model(std::span<Dict* const> dicts) {
  const Dict* witness = dicts[0];
  for (size_t number = 0; number < dicts.size(); ++number) {
    const Dict* dict = dicts[number];
    const bool is_known = dict->stored_form().knows_data_model;
    if (is_known && !witness->stored_form().knows_data_model)
      witness = dict;
    else if (is_known && dict->data_model() != witness->data_model())
      fail(ECTF_DMODEL, "the pointers of dict %zu differ in size from those of earlier dicts",
           number);
  }
  return *witness;
}

/// A name of one type is kept once, and one of several once for each input. Returns one of the
/// latter, or null.
const char* gather_bindings(const TypeGraph& graph, BindingKind kind,
                            std::vector<PlannedBinding>& table) {
  constexpr NodeId several = UINT32_MAX;
  Table<NodeId> types(graph.classification().name_count());
  Table<Linkage> best(types.size(), Linkage::absent);
  for (const Input& input : graph.inputs())
    for (const InputBinding& binding : input.bindings[kind]) {
      best[binding.name_number] = std::min(best[binding.name_number], binding.linkage);
      NodeId& known = types[binding.name_number];
      known = known == 0 || known == graph.current(binding.type) ? graph.current(binding.type)
                                                                 : several;
    }

  const char* disputed = nullptr;
  for (const Input& input : graph.inputs())
    for (const InputBinding& binding : input.bindings[kind]) {
      NodeId& known = types[binding.name_number];
      if (known == 0)
        continue;
      table.push_back({binding.name, graph.current(binding.type),
                       known == several ? binding.linkage : best[binding.name_number]});
      if (known != several)
        known = 0;
      else if (!disputed)
        disputed = binding.name;
    }
  return disputed;
}

PlannedBindings gather_bindings(const TypeGraph& graph, MessageQueue& messages) {
  PlannedBindings gathered;
  const char* example = nullptr;
  for (const BindingKind kind : binding_kinds)
    if (const char* disputed = gather_bindings(graph, kind, gathered[kind]); !example)
      example = disputed;
  if (example)
    messages.warn("some names, such as %s, are variables or symbols of several types: all are "
                  "kept, but a lookup by name finds only one",
                  example);
  return gathered;
}

bool has_nameless_symbols(const Input& input) {
  return std::ranges::any_of(binding_kinds, [&](BindingKind kind) {
    const Bindings& bindings = input.dict->bindings(kind);
    for (size_t at = 0; bindings.is_positional() && at < bindings.stored().types.size(); ++at)
      if (bindings.stored().types[at])
        return input.bindings[kind].size() <= bindings.added().size();
    return false;
  });
}

void warn_of_losses(std::span<const Input> inputs, MessageQueue& messages) {
  if (std::ranges::any_of(inputs,
                          [](const Input& input) { return input.dict->traits().is_outline; }))
    warn_of_outline(messages);
  if (std::ranges::any_of(inputs, [](const Input& input) { return label_count(*input.dict) > 0; }))
    messages.warn("the labels of the inputs are dropped: a merge gives their types other places");
  if (const size_t count = std::ranges::count_if(inputs, has_nameless_symbols))
    messages.warn("the symbol types of %zu inputs are dropped: without their symbol tables they "
                  "have no names",
                  count);
}

void map_inputs(const TypeGraph& graph, std::span<const TypeId> ids, const CommonArrayOrder& order,
                const MergedAnnotations& annotations, size_t type_count, MergeNotes& notes) {
  size_t total = 0;
  for (const Input& input : graph.inputs())
    total += input.classes.size();
  notes.ids.reserve(total + 1);
  for (uint32_t number = 0; const Input& input : graph.inputs()) {
    const Dict& source = order.source_of(*input.dict);
    notes.ranges[source.identity()] = {notes.ids.size(), source.types().size()};
    for (const Type type : input.dict->own_types())
      notes.ids.push_back(annotations.id_of(number, type.index, ids, type_count));
    ++number;
  }
}

/// Whether anything is known of the sources' symbols and variables that annotations do not say.
bool has_more_than_annotations(std::span<Dict* const> sources) {
  for (const Dict* source : sources)
    for (const Dict* dict = source; dict; dict = dict->parent())
      if (!dict->objects().stored().are_annotations || dict->symbols().exists() ||
          has_callers_bindings(*dict))
        return true;
  return false;
}

/// With annotations, the result is taken for a dict of the format that has them.
void inherit_annotations(std::span<Dict* const> sources, DictParts& parts) {
  bool are_all = true;
  for (const Dict* source : sources)
    for (const Dict* dict = source; dict; dict = dict->parent()) {
      are_all &= dict->traits().annotated == Annotated::all;
      parts.traits.has_guessed_signs |= dict->traits().has_guessed_signs;
      if (dict->is_annotated()) {
        parts.traits.annotated = Annotated::some;
        parts.form.take_format_of(dict->stored_form());
      }
    }
  if (are_all)
    parts.traits.annotated = Annotated::all;
}

void keep_claims(const TypeGraph& graph, std::span<const TypeId> ids, const Dict& merged,
                 MergeNotes& notes) {
  const char* file = nullptr;
  const char* kept_file = nullptr;
  const auto keep = [&](Claim claim, ClassId type) {
    if (std::exchange(file, claim.file) != claim.file)
      kept_file = file ? notes.texts.keep(file) : nullptr;
    claim.type = ids[graph.current(type)];
    claim.dict = &merged;
    claim.file = kept_file;
    notes.claims.push_back(claim);
  };
  size_t expected = 0;
  for (const Input& input : graph.inputs())
    for (const std::vector<InputBinding>& bindings : input.bindings)
      expected += bindings.size();
  notes.claims.reserve(expected);

  // A dict that is given twice has its claims once.
  IntegerMap<uint32_t, bool> is_seen;
  for (uint32_t number = 0; number < graph.inputs().size(); ++number) {
    const Input& input = graph.inputs()[number];
    std::vector<Claim> variables;
    // Without a symbol table, its entries are all that is known. Their names stay as they are.
    if (!input.claims && !std::exchange(is_seen[input.dict->identity()], true)) {
      for (const BindingKind kind : {BindingKind::object, BindingKind::function})
        for (const InputBinding& entry : input.bindings[kind])
          keep({{entry.name, {}, entry.linkage}, kind, nullptr, input.cu_name}, entry.type);
      add_claims_of_variables(*input.dict, variables);
    }
    for (Claim claim : input.claims ? *input.claims : variables) {
      claim.name = notes.texts.keep(claim.name);
      keep(claim, graph.classification().class_of({number, claim.type}));
    }
  }
}

} // namespace

DictRef merge(std::span<Dict* const> sources) {
  DictParts parts;
  const Dict& witness = witness_of_data_model(sources);
  parts.data_model = witness.data_model();
  parts.form.knows_data_model = witness.stored_form().knows_data_model;
  inherit_annotations(sources, parts);
  const bool merges_bindings = has_more_than_annotations(sources);
  for (StoredBindings& table : parts.bindings)
    table.are_annotations = !merges_bindings;
  DictRef merged = DictRef::create(std::move(parts));

  CommonArrayOrder order(sources, false, merged->messages());
  TypeGraph graph(as_sources(sources, order), {.reads_variables = merges_bindings,
                                               .reads_symbols = merges_bindings,
                                               .compares_details = true,
                                               .reads_empty_forwards = true,
                                               .claims_variables = true});
  Table<PlacedType> types;
  Table<TypeId> ids(graph.size());
  PlannedBindings bindings;
  std::optional<MergedAnnotations> annotations;
  auto notes = std::make_unique<MergeNotes>();
  side_by_side(
      graph.workers(),
      [&] {
        for (const NodeId id : graph.in_order()) {
          ids[id] = wide_ids.id_at(TypeIndex(types.size()));
          types.push_back({id, graph[id].is_root});
        }
        choose_roots(graph, types);
      },
      [&] {
        bindings = gather_bindings(graph, merged->messages());
        annotations.emplace(graph, notes->annotation_texts);
      });
  warn_of_losses(graph.inputs(), merged->messages());
  annotations->warn_of_losses(merged->messages());

  const auto id_of = [&](NodeId id) { return ids[id]; };
  Extension extension;
  side_by_side(
      graph.workers(),
      [&] {
        extension = make_extension(graph, types, 0, id_of, annotations->room());
        annotations->append_to(extension, ids);
      },
      [&] {
        map_inputs(graph, ids, order, *annotations, types.size(), *notes);
        if (merges_bindings)
          keep_claims(graph, ids, *merged, *notes);
      });
  put_bindings(bindings, id_of, extension);
  for (const BindingKind kind : binding_kinds)
    notes->binding_counts[kind] = bindings[kind].size();
  for (const Input& input : graph.inputs())
    notes->has_callers_bindings |= has_callers_bindings(order.source_of(*input.dict));
  merged->attached().merge_notes = std::move(notes);
  OutputFiller(graph.inputs(), graph.release_names())
      .fill(*merged, std::move(extension),
            graph.inputs().size() == 1 ? sources[0]->cu_name() : nullptr, order.traits());
  return merged;
}

bool is_merged(const Dict& dict) { return notes_of(dict) != nullptr; }

bool has_callers_bindings(const Dict& dict) {
  return (is_merged(dict) && notes_of(dict)->has_callers_bindings) ||
         std::ranges::any_of(binding_kinds, [&](BindingKind kind) {
           return !bindings_added_by_caller(dict, kind).empty();
         });
}

std::vector<Claim> claims_of_merged(const Dict& merged, bool takes_variables) {
  if (merged.objects().stored().are_annotations)
    return claims_of(std::array{&merged}, takes_variables);
  std::vector<Claim> claims(notes_of(merged)->claims.begin(), notes_of(merged)->claims.end());
  for (const BindingKind kind : binding_kinds) {
    const bool is_variable = kind == BindingKind::variable;
    for (const Binding& later : bindings_added_by_caller(merged, kind))
      if (!is_variable || !merged.objects().find(later.name))
        claims.push_back({later,
                          is_variable ? BindingKind::object : kind,
                          &merged,
                          nullptr,
                          {},
                          0,
                          is_variable});
  }
  std::erase_if(claims, [&](const Claim& claim) { return claim.is_variable && !takes_variables; });
  return claims;
}

Result<TypeId> merged_type(const Dict& merged, const Dict& source, TypeId id) {
  const MergeNotes* map = notes_of(merged);
  if (!map || map->ranges.find(source.identity()).start == 0)
    return Error{EINVAL};
  if (!id)
    return id;
  const Type type = CTF_TRY(source.find(id));
  const auto [start, size] = map->ranges.find(type.owner->identity());
  if (type.index.value >= size)
    return Error{ECTF_BADID};
  return map->ids[start + type.index.value];
}

} // namespace ctf
