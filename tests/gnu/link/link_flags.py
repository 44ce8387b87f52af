"""The flags of ctf_link, and a threshold for ctf_link_write."""

SHARE_DUPLICATED, NONDEDUP, EMPTY_CU_MAPPINGS, OMIT_VARIABLES, NO_FILTER = 1, 2, 4, 8, 16
NEVER_COMPRESS = 2**32 - 1
