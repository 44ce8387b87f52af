/* A small kernel and a module of it, as raw BTF. */
#ifndef TESTS_BTF_SAMPLES_H
#define TESTS_BTF_SAMPLES_H

#include "raw_btf.h"

enum {
  K_INT = 1,
  K_LONG,
  K_DOUBLE,
  K_USER_TAG,     /* On int. */
  K_USER_POINTER, /* To that. */
  K_NODE,         /* { struct node* next; int user* data; int bits : 3; } */
  K_NODE_POINTER,
  K_SIGN,      /* { LOW = -1, HIGH = 1 } */
  K_WIDE,      /* { SMALL = 1, HUGE = 1 << 40 } */
  K_PROTOTYPE, /* int (struct node* from, int count, ...) */
  K_WALK,      /* A global function of that type. */
  K_HEAD,      /* A static struct node*. */
  K_DATA,      /* The section that has it. */
  K_KFUNC_TAG, /* On walk. */
  K_GUARD_TAG, /* On node's data. */
  K_VOID_POINTER,
  K_ARRAY,  /* double [5] */
  K_OPAQUE, /* A declared union. */
  K_NODE_T,
  K_EITHER, /* A union of an int and a double. */
  K_VOLATILE,
  K_CONST,
  K_RESTRICT, /* The three qualify struct node*. */
  KERNEL_RECORDS = K_RESTRICT,
  /* The library adds these. */
  K_VOID,
  K_BITS,
};

/* The positions of the module's records, from 1. */
enum {
  M_DEVICE = 1, /* { struct node link; int user* owner; int flags : 2; } */
  M_USER_POINTER,
  M_DEVICE_POINTER,
  M_PROTOTYPE, /* void (struct device* device) */
  M_PROBE,     /* A global function of that type. */
  M_DRIVER,    /* A global struct device. */
  M_STATE,     /* enum { IDLE = 0 } */
  MODULE_RECORDS = M_STATE,
};

raw_btf* btf_kernel_as(btf_format format);
raw_btf* btf_kernel(void);
raw_btf* btf_module(const raw_btf* kernel);

/* The kernel's int and struct node, as types 1 and 2. */
raw_btf* btf_outline(void);
/* The same module, split against that. It has the user tag as one more record. */
raw_btf* btf_outlined_module(void);

/* A 64-bit ELF file. `outline` may be NULL. */
byte_span btf_object(const raw_btf* btf, const raw_btf* outline);

#endif
