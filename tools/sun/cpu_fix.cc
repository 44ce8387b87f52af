#include "cpu_fix.h"

#include "formats.h"
#include "walks.h"

namespace tools {

std::optional<ctf_ext_member_t> missing_cpu_member(const Call& call, ctf_dict_t* dict,
                                                   const char* path) {
  const ctf_id_t cpu = ctf_lookup_by_name(dict, "struct cpu");
  ctf_membinfo_t unused;
  if (cpu == CTF_ERR || ctf_member_info(dict, cpu, "cpu_cyclic", &unused) < 0 ||
      ctf_member_info(dict, cpu, "cpu_m", &unused) == 0)
    return std::nullopt;

  Member last{};
  for (const Member& member : members_of(dict, cpu))
    last = member;
  if (!last.name || std::string_view(last.name) != "cpu_m_pad" ||
      ctf_type_size(dict, last.type) != pointer_size(dict)) {
    constexpr const char* problem =
        "struct cpu has cpu_cyclic, but does not end in a cpu_m_pad of a pointer's size";
    if (!call.family().requires_cpu_pad)
      report_warning(path, "%s", problem);
    else if (!call.obeys("CTFCONVERT_PERMISSIVE"))
      fail(path, "%s; set CTFCONVERT_PERMISSIVE to allow that", problem);
    return std::nullopt;
  }

  // This gives the definition, if the dict has one.
  const ctf_id_t machcpu = ctf_add_forward(dict, CTF_ADD_ROOT, "machcpu", CTF_K_STRUCT);
  if (machcpu == CTF_ERR)
    fail_in_library(path, dict, ctf_errno(dict));
  return ctf_ext_member_t{cpu, "cpu_m", machcpu,
                          static_cast<uint64_t>(ctf_type_size(dict, cpu)) * 8};
}

} // namespace tools
