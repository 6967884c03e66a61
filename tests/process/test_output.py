from hypothesis import given
from hypothesis import strategies as st

from paul_lint.process.output import Lines


@given(
    st.lists(st.sampled_from([b"a", b"\n", b"\r", b"\xc5", b"\xbc", b"\x0c"])), st.integers(1, 9)
)
def test_lines_do_not_depend_on_where_chunks_end(pieces, size):
    data, lines = b"".join(pieces), Lines()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    expected = data.removesuffix(b"\n").split(b"\n") if data else []
    assert [line for chunk in (*chunks, b"") for line in lines.add(chunk)] == [
        line.decode(errors="replace").removesuffix("\r") for line in expected
    ]
