"""Exam-practice problems with exact keys for SOA Exam SRM and CAS Exam MAS-I."""

lazy from srmgen.api import Problem, ProblemSet, SrmgenError, generate, judge, load_set, write_set

__all__ = ["Problem", "ProblemSet", "SrmgenError", "generate", "judge", "load_set", "write_set"]
