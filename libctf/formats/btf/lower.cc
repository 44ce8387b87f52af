#include "formats/btf/lower.h"

#include "query/types.h"

namespace ctf::btf {

Lowering::Lowering(const Dict& dict, const Plan* parent, std::span<const uint32_t> given,
                   const Earlier& earlier, bool fits_kernel, Losses& losses)
    : dict_(dict), fits_kernel_(fits_kernel), losses_(losses),
      plan_(dict, parent, given, earlier.types + 1, fits_kernel, losses),
      out_(earlier, plan_.entry_count(), fits_kernel, losses), is_declared_(dict.types().size()) {
  std::vector<Declaration> declarations = gather_declarations();
  if (fits_kernel) {
    std::erase_if(declarations, [&](const Declaration& each) { return !kernel_takes(each); });
    for (const Declaration& each : declarations)
      if (const Result<Type> function = resolve_function(dict, each.type);
          function && function->owner == &dict)
        is_declared_[function->index.value] = true;
    // With invented names, a pointer to it would differ from the same pointer in another file.
    for (const Record record : dict.types().records())
      if (record.kind() == Kind::pointer || is_alias(record.kind()))
        if (const TypeId cited = record.reference(); dict.owns(cited))
          is_declared_[dict.own(cited).index.value] = false;
  }
  put_types();
  declaration_ids_.reserve(declarations.size());
  for (size_t ahead = 4; const Declaration& each : declarations) {
    if (++ahead < declarations.size())
      out_.expect(declarations[ahead].name);
    if (const uint32_t id = put_declaration(each); each.annotation)
      declaration_ids_[each.annotation->id()] = id;
  }
  put_other_annotations();
}

} // namespace ctf::btf
