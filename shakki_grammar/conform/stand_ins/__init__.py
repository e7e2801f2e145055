"""The modules that a student's reader imports, where neither its folder nor a template has them.

This folder goes on the reader's import path. Its classes have the members of the course's own, down
to those with an underscore, since students reach into them. They are also just as lax: a check that
the course's classes do not make would do a part of the exercise for the student.
"""
