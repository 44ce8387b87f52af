#include "formats/btf/btf.h"
#include "formats/btf/part.h"
#include "query/labels.h"

namespace ctf::btf {
namespace {

Draft lower(const Dict& dict, WriteRequest& request) {
  assert(!request.keeps_layout && !request.bindings);
  std::unique_ptr<Part> part = request.parent && request.parent != dict.parent()
                                   ? Part::beyond(*request.parent, dict, request.fits_kernel)
                                   : Part::of(dict, request.fits_kernel);
  MessageQueue& messages = dict.messages();
  part->report_losses(messages);
  if (request.labels ? !request.labels->empty() : label_count(dict) > 0)
    messages.warn("labels are dropped: BTF has none");
  if (dict.cu_name())
    messages.warn("the CU name %s is dropped: BTF has none", dict.cu_name());
  if (dict.parent() && dict.parent() == dict.outline())
    messages.warn("the result is split BTF, and can be read only with the distilled base that the "
                  "input has");
  Draft draft;
  draft.own_form = std::move(part);
  return draft;
}

Encoded encode(const Draft& draft, endian order) {
  return {static_cast<const Part&>(*draft.own_form).encode(order), {}};
}

} // namespace

constinit const FormatWriter writer{
    .lower = lower, .encode = encode, .compress = nullptr, .nests_arrays_itself = true};

} // namespace ctf::btf
