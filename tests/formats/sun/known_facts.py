"""What the sources, the DWARF and the producers' own dumps say about each file.

A fact is a pattern for whole lines of dialect-tool's answers.
"""

import re


def sized(name, size, type_id=r"\d+", found=" found"):
    return rf"# type {type_id} {re.escape(name)} size {size}{found}"


def member(tag, name, offset):
    return rf"\S+ STRUCT {tag} .*\n(?:.* off=\d+\n)*?{name} type=\d+ off={offset}"


def declared(index, name):
    return rf"# declared {index} {re.escape(name)}"


def typed(index, type_id):
    return rf"# symbol {index} {type_id}"


def flags_at(*offsets):
    return [member("flags", name, offset) for name, offset in zip("abcdefg", offsets)]


_ANY_CORE = [r"# label \d+ core-1"]
_64 = [*_ANY_CORE, sized("struct node", 40), member("node", "colour", 256),
       sized("struct flags", 8), member("flags", "tail", 48), sized("union value", 16)]
_32 = [*_ANY_CORE, sized("struct node", 20)]
_TWO_ARGS = declared(r"\d+", "node_t *(*) (node_t *, word_t)")
_THREE_ARGS = "double (*) (float, double, enum colour)"
_TYPES = [*_64, *flags_at(0, 1, 4, 16, 18, 38, 42), sized("struct mixed", 144)]
_CORE = [*_TYPES, _TWO_ARGS]
_I386 = [*_32, sized("struct flags", 12), member("flags", "e", 32), sized("struct mixed", 108)]
_PPC64 = [*_64, *flags_at(31, 28, 16, 22, 26, 54, 45), sized("struct mixed", 128)]
_NULLFS = [r"# label \d+ FreeBSD 10\.2-RELEASE amd64 1002000", sized("struct vnode", 472, 844),
           member("vnode", "v_type", 3744), sized("struct null_node", 40, 861)]
_NULLFS_INIT = "int (*) (struct vfsconf *)"
_RCVDATA = "int (*) (hook_p, item_p)"
_V3_CORE = [*_CORE, sized("struct node", 40, 11), declared(r"\d+", "int (*) (const char *)")]

# The number of types, the number of root types if known, and the facts.
FACTS = {
    "illumos-kvm-2011": (1613, 543, [
        sized("struct kvm_vcpu", 10160, 1036), member("kvm_vcpu", "arch", 2432),
        sized("struct vnode", 208, 264), typed(23, 1435),
        declared(24, "int (*) (dev_t *, int, int, cred_t *)")]),
    "freebsd10-nullfs.ko": (1013, 382, [*_NULLFS, declared(71, _NULLFS_INIT), typed(5, 853)]),
    "freebsd10-nullfs.ko.symbols": (1013, 382, [
        *_NULLFS, declared(92, _NULLFS_INIT), typed(24, 853)]),
    "freebsd10-ng_pred1.ko": (199, None, [
        sized("struct ng_pred1_private", 73800, 184), declared(27, _RCVDATA),
        member("ng_pred1_private", "compress", 590352), declared(5, "const uint16_t [256]")]),
    "freebsd10-if_le.ko": (323, None, [
        sized("struct lermd", 8, 239, found=""), sized("struct lermd", 16, 248),
        declared(39, "void (*) (void *)")]),
    "freebsd10-zfs.ko": (3460, 1792, [
        sized("struct spa", 3544, 1495, found=""), sized("struct spa", 3544, 2651, found=""),
        sized("struct spa", 3544, 2943), sized("struct vdev_label", 262144, 3401),
        sized("char", 1), sized("long", 8), declared(4149, "vdev_t *(*) (vdev_t *, uint64_t)")]),
    "freebsd11-armv6-ng_etf.ko": (203, None, [
        sized("struct ng_node", 120, 162), declared(32, _RCVDATA)]),
    "netbsd-echo": (33, None, [
        sized("struct __sFILE", 152, 29), member("__sFILE", "_offset", 1152),
        declared(33, "int (*) (int, char **)")]),
    "netbsd-hello": (0, 0, ["# label 0 .+"]),
    "illumos-core.so": (53, 19, [
        *_CORE, sized("struct node", 40, 3), sized("int", 4, 15),
        declared(18, "int (*) (const char *, ...)")]),
    "illumos-plugin.so": (10, None, [
        "# parent illumos-core.so core-1", sized("struct plugin", 128, 32769),
        "link type=4 off=0", member("plugin", "id", 960), typed(5, 26)]),
    "illumos-core-i386.o": (53, None, _I386),
    "illumos-core.ctf": (53, 19, _TYPES),
    "illumos-big.o": (31, None, [
        sized("struct s5g", 5368709121), member("s5g", "last", 42949672960), sized("enum tiny", 1),
        *(sized(f"struct s{size}", size) for size in (8191, 8192, 65534, 65535))]),
    "freebsd3-core.ctf": (50, 17, _TYPES),
    "freebsd3-core.o": (50, 17, _V3_CORE),
    "freebsd3-core.so": (50, 17, _V3_CORE),
    "freebsd3-plugin.so": (10, None, [sized("struct plugin", 128, 0x80000005), typed(7, 13)]),
    "freebsd3-core-i386.o": (50, None, _I386),
    "freebsd3-core-ppc64.o": (50, None, _PPC64),
    "freebsd3-core-ppc64-mixed.o": (50, None, [*_PPC64, declared(18, _THREE_ARGS)]),
    "freebsd3-dynsym.so": (50, None, [
        *_TYPES, declared(17, "node_t *(*) (node_t *, word_t)"), declared(18, "long")]),
    "freebsd3-unmerged.so": (50, None, _TYPES),
    "freebsd3-big.o": (28, None, [
        member("s512m_1", "last", 4294967280), member("s512m", "last", 2**64 - 8)]),
    "freebsd3-wide.o": (70002, None, [
        r"\S17099\S \w+ t00000.*", r"\S70002\S \w+ t01133.*", typed(6, 17101),
        "# type 17101 .* size 8.*"]),
    "freebsd2-core.so": (50, None, _CORE),
    "freebsd2-plugin.so": (10, None, [sized("struct plugin", 128, 32773)]),
    "freebsd2-twolabels.so": (60, None, [
        "# label 50 core-1\n# label 60 core-2", sized("struct plugin", 128, 55)]),
    "freebsd2-big.o": (27, None, [member("s512m", "last", 2**64 - 8)]),
    "freebsd2-core-sparc64.o": (50, None, [*_64, declared(17, _THREE_ARGS)]),
    "freebsd2-core-ppc32.o": (50, None, [
        *_32, sized("struct mixed", 104), declared(18, _THREE_ARGS)]),
    "openbsd-core.so": (44, 0, [
        *_64, sized("struct mixed", 144), sized("signed", 4, 4), _TWO_ARGS, typed(22, 44)]),
}
