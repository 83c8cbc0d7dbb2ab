"""Base classes and annotations of railsim's file formats."""

from railsim.schema.errors import InputError
from railsim.schema.fields import About, NewtypeName, Spec, TupleVariant, Variant

__all__ = ["About", "InputError", "NewtypeName", "Spec", "TupleVariant", "Variant"]
