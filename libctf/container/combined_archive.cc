#include "container/combined_archive.h"

#include "container/elf_machine.h"
#include "container/link_archives.h"
#include "convert/combine.h"
#include "formats/table.h"

namespace ctf {
namespace {

class UnitFile final : public LinkFile {
public:
  explicit UnitFile(DictRef dict) : dict_(std::move(dict)) {}

  std::vector<DictRef> open() override { return {dict_}; }
  void take_ownership() override {}
  const void* identity() const override { return dict_.get(); }

private:
  DictRef dict_;
};

SymbolSections copy_of_symbols(const ctf_ext_program_t& program, endian order, Origin& origin) {
  if (!program.symbols)
    return {.symbols = {}, .strings = {}, .order = order};
  SymbolSections sections = SymbolSections::of(program.symbols, program.strings);
  sections.order = order;
  sections.checked_table();
  for (ctf_sect_t* section : {&*sections.symbols, &*sections.strings}) {
    const char* name = section->cts_name ? section->cts_name : "";
    Buffer copy(section->cts_size + std::strlen(name) + 1);
    std::memcpy(copy.data(), section->cts_data, section->cts_size);
    auto* own_name = reinterpret_cast<char*>(copy.data() + section->cts_size);
    section->cts_name = static_cast<char*>(std::memcpy(own_name, name, std::strlen(name) + 1));
    section->cts_data = origin.keep(std::move(copy)).data();
  }
  return sections;
}

void bind_declarations(const Units& units) {
  std::vector<Extension> extensions(units.dicts().size());
  for (const ctf_ext_declaration_t& declaration : units.declarations()) {
    auto& bindings = extensions[declaration.unit].bindings;
    const TypeId type(declaration.type);
    bindings[units.kind_of(declaration)].push_back(
        {declaration.name, type, units.linkage_of(declaration)});
    if (declaration.variable)
      bindings[BindingKind::variable].push_back({declaration.variable, type});
  }
  for (size_t at = 0; const DictRef& dict : units.dicts()) {
    extensions[at].provenance = dict->provenance();
    dict->extend(std::move(extensions[at++]));
  }
}

Buffer link_units(const Units& units, int data_model, int sharing) {
  bind_declarations(units);
  const DictRef output = DictRef::create();
  const MessageRelay relay{output->messages(), open_messages()};
  output->set_data_model(data_model);
  Linker& linker = Linker::of(*output);
  for (size_t unit = 0; unit < units.dicts().size(); ++unit)
    or_fail(
        linker.add_file(units.source(unit).file, std::make_unique<UnitFile>(units.dicts()[unit])));
  linker.link(CTF_LINK_NO_FILTER_REPORTED_SYMS | sharing);
  return write_link(*output, SIZE_MAX);
}

} // namespace

std::unique_ptr<Archive> combine(const ctf_ext_program_t& program, endian order) {
  if (static_cast<unsigned>(program.form) > CTF_EXT_COMBINE_SEPARATED ||
      (program.model != CTF_MODEL_ILP32 && program.model != CTF_MODEL_LP64))
    fail(EINVAL);
  const auto origin = std::make_shared<Origin>();
  origin->provenance = {program.model, Compilers::proper,
                        machine_of(program.machine, program.model == CTF_MODEL_LP64), order};
  origin->file_model = program.model;
  origin->names_its_symbols = true;
  const SymbolSections sections = copy_of_symbols(program, order, *origin);
  const SymbolTable symbols = sections.checked_table();
  const Units units(program, symbols, origin->provenance);

  if (program.form >= CTF_EXT_COMBINE_LINKED) {
    const int sharing = program.form == CTF_EXT_COMBINE_LINKED ? CTF_LINK_SHARE_UNCONFLICTED
                                                               : CTF_LINK_SHARE_DUPLICATED;
    const Bytes bytes = origin->keep(link_units(units, program.model, sharing));
    return std::make_unique<Archive>(ctf_sect_t{".ctf", bytes.data(), bytes.size(), 1}, sections,
                                     origin);
  }
  DictParts parts;
  parts.symbols = symbols;
  parts.data_model = program.model;
  StoredForm& form = parts.form;
  if (units.has_details())
    form.take_format_of(annotated_stamp());
  form.order = order;
  form.knows_data_model = true;
  form.symbols = sections.symbols.value_or(form.symbols);
  form.strings = sections.strings.value_or(form.strings);
  form.origin = origin;
  return std::make_unique<Archive>(merge_units(units, std::move(parts)));
}

} // namespace ctf
