/* Uses of the whole library that repeat each failed call and note every answer. */
#ifndef TESTS_JOBS_H
#define TESTS_JOBS_H

#include "faults.h"

enum { READ_JOB_COUNT = 11, BUILD_JOB_COUNT = 3, LINK_JOB_COUNT = 4, WRITE_JOB_COUNT = 5 };

/* Call first, in each test. */
void prepare_jobs(void);

/* Opens a file of each kind, then queries and dumps it. */
void read_job(int row);
/* Builds, copies or converts a dict. */
void build_job(int row);
/* Links files by name. */
void link_job(int row);
/* Writes to a descriptor or a path. */
void write_job(int row);

#endif
