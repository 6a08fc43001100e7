from lightkube.models.core_v1 import ResourceRequirements

from caulk.kube.models import Model
from caulk.kube.schemas.docstrings import class_doc, field_docs


class Base(Model):
    """First line.

    Second paragraph.
    """

    kept: int = 0
    """From the base."""
    reworded: int = 0
    """Old."""
    bare: int = 0


def test_a_class_has_only_its_own_description():
    class Derived(Base): ...

    assert class_doc(Base) == "First line.\n\nSecond paragraph."
    assert class_doc(Derived) == ""


def test_fields_inherit_descriptions_and_may_reword_them():
    class Derived(Base):
        kept: int = 1
        reworded: int = 0
        """New,
        on two lines."""
        script: str = """
at the margin"""

    assert field_docs(Derived) == {"kept": "From the base.", "reworded": "New,\non two lines."}


def test_a_class_without_source_still_has_what_it_inherits():
    scope = {"Base": Base, "__name__": "typed_at_a_prompt"}
    exec("class Typed(Base):\n 'Mine.'\n new: int = 0\n 'Lost.'", scope)
    assert class_doc(scope["Typed"]) == "Mine."
    assert field_docs(scope["Typed"]) == field_docs(Base)


def test_a_lightkube_model_gives_one_sentence():
    assert class_doc(ResourceRequirements) == (
        "ResourceRequirements describes the compute resource requirements."
    )
