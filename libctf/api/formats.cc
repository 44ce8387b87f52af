// Asking how a dict was stored, and writing it in any format.
#include "api/byte_order.h"
#include "api/guard.h"
#include "edit/renest.h"
#include "formats/table.h"
#include "support/sized_struct.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

const Format* format_numbered(int number) {
  return static_cast<size_t>(number) < all_formats().size() ? &all_formats()[number] : nullptr;
}

Result<std::vector<Binding>> read_labels(const Dict& dict, std::span<const ctf_ext_label_t> given) {
  std::vector<Binding> labels;
  ctf_id_t previous = 0;
  for (const auto& [name, last] : given) {
    if (last != 0 && !dict.owns(id_from_caller(last)))
      return Error{ECTF_BADID};
    const ctf_id_t place = last == 0 ? CTF_ERR : last;
    if (!name || place < std::exchange(previous, place))
      return Error{EINVAL};
    labels.push_back({name, id_from_caller(last)});
  }
  return labels;
}

Result<Refinements> read_refinements(const Dict& dict, const ctf_ext_write_options_t& options) {
  const size_t flags = options.flags;
  Refinements wanted{.is_lean = (flags & CTF_EXT_WRITE_LEAN) != 0,
                     .empties_enums = (flags & CTF_EXT_WRITE_EMPTY_ENUMS) != 0,
                     .cuts_enums = (flags & CTF_EXT_WRITE_CUT_ENUMS) != 0,
                     .stops_at_label = (flags & CTF_EXT_WRITE_UP_TO_LABEL) != 0,
                     .appends = (flags & CTF_EXT_WRITE_APPEND) != 0};
  const Dict* parent = unwrap(options.parent);
  // Any other parent would be written with new IDs, which its labels know nothing of.
  const bool has_fixed_parent = parent && parent != dict.parent() && parent->traits().names_repeat;
  if (flags >= size_t{2} * CTF_EXT_WRITE_APPEND ||
      ((wanted.stops_at_label || wanted.appends) && !has_fixed_parent) ||
      (wanted.stops_at_label && (wanted.appends || !options.parent_label)))
    return Error{EINVAL};
  if (const ctf_ext_member_t* member = options.extra_member) {
    const Type container = CTF_TRY(dict.find(id_from_caller(member->container)));
    const Type type = CTF_TRY(dict.find(id_from_caller(member->type)));
    if (!member->name || container.owner != &dict || !has_members(container.kind()) ||
        member->bit_offset / 8 > container.record().size())
      return Error{EINVAL};
    wanted.extra_member = {container.id(), member->name, type.id(), member->bit_offset};
  }
  return wanted;
}

Status fill_request(WriteRequest& request, const Dict& dict,
                    const ctf_ext_write_options_t& options) {
  request.order = CTF_TRY(order_named(options.byte_order));
  if (options.labels)
    request.labels = CTF_TRY(read_labels(dict, {options.labels, options.label_count}));
  if (options.symbols) {
    SymbolSections sections = SymbolSections::of(options.symbols, options.strings);
    sections.order = CTF_TRY(order_named(options.symbol_order));
    request.symbols = sections.checked_table();
    const char* name = options.symbols->cts_name;
    request.symbols_are_dynamic = name && std::strcmp(name, ".dynsym") == 0;
  }
  if (options.symbol_form > CTF_EXT_SYMBOLS_NAMED_FOR_DYNSYM)
    return Error{EINVAL};
  request.names_symbols = options.symbol_form != CTF_EXT_SYMBOLS_IN_ORDER;
  if (request.names_symbols)
    request.symbols_are_dynamic = options.symbol_form == CTF_EXT_SYMBOLS_NAMED_FOR_DYNSYM;
  if (options.kernel > CTF_EXT_KERNEL_IGNORE)
    return Error{EINVAL};
  if (options.kernel != CTF_EXT_KERNEL_DEFAULT)
    request.fits_kernel = options.kernel == CTF_EXT_KERNEL_FIT;
  request.parent = unwrap(options.parent);
  request.parent_name = options.parent_name;
  request.parent_label = options.parent_label;
  request.refinements = CTF_TRY(read_refinements(dict, options));
  return Done{};
}

Written write_renested(Dict& dict, Dict* parent, const Format& format, WriteRequest request) {
  if (format.writer->nests_arrays_itself)
    return {dict, *format.writer, std::move(request)};
  DictRef compared;
  if (parent && parent != dict.parent()) {
    compared = renested(*parent);
    request.parent = compared.get();
    request.citable_types = parent->types().size();
  }
  const DictRef source = renested(dict);
  const MessageRelay relay{source->messages(), dict.messages()};
  return {*source, *format.writer, std::move(request)};
}

} // namespace

CTF_API int ctf_ext_dialect(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) { return format_of(dict).info.dialect; });
}

CTF_API int ctf_ext_version(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) {
    return dict.stored_form().version != 0 ? dict.stored_form().version : CTF_VERSION;
  });
}

CTF_API int ctf_ext_byte_order(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) {
    return dict.stored_form().order == endian::little ? CTF_EXT_ORDER_LITTLE : CTF_EXT_ORDER_BIG;
  });
}

CTF_API int ctf_ext_format(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) { return dict.stored_form().format_number; });
}

CTF_API const ctf_ext_format_info_t* ctf_ext_format_info(int number) {
  const Format* format = format_numbered(number);
  return format ? &format->info : nullptr;
}

CTF_API int ctf_ext_is_compressed(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) { return dict.stored_form().is_compressed; });
}

CTF_API int ctf_ext_model_is_known(ctf_dict_t* handle) {
  return on_dict<int>(handle, [](const Dict& dict) { return dict.stored_form().knows_data_model; });
}

CTF_API const char* ctf_ext_parent_label(ctf_dict_t* handle) {
  return on_dict<const char*>(handle, [](const Dict& dict) {
    const StringRef label = dict.stored_form().parent_label;
    return label ? dict.strings()[label] : nullptr;
  });
}

CTF_API unsigned char* ctf_ext_write(ctf_dict_t* handle, const ctf_ext_write_options_t* given,
                                     size_t* size) {
  return on_dict<unsigned char*>(handle, [&](Dict& dict) -> Result<unsigned char*> {
    const ctf_ext_write_options_t options = CTF_TRY(read_sized(given));
    const Format* format = format_numbered(options.format);
    if (!format)
      return Error{EINVAL};
    if (options.compress && !format->info.has_compression)
      fail(EINVAL, "%s has no compression", format->info.dialect_title);
    if ((options.flags != 0 || options.extra_member) && !format->writer->takes_refinements)
      fail(EINVAL, "the format %s takes no flags and no extra member", format->info.name);
    WriteRequest request;
    CTF_TRY(fill_request(request, dict, options));
    Written written = write_renested(dict, unwrap(options.parent), *format, std::move(request));
    if (options.compress)
      written.compress(0);
    return hand_over(written.confirm(), size);
  });
}
