"""Korean translations of the messages that we pass on from the operating system and from libraries.

A message that is not listed here stays in English.
"""

import errno
import re
from collections.abc import Mapping

from manpan.base.errors import words_of
from manpan.base.text import Text, Words

_SYSTEM = {
    errno.EACCES: "권한이 없습니다",
    errno.EPERM: "허용되지 않는 작업입니다",
    errno.ENOENT: "그런 파일이나 폴더가 없습니다",
    errno.EEXIST: "파일이 이미 있습니다",
    errno.EISDIR: "파일이 아니라 폴더입니다",
    errno.ENOTDIR: "폴더가 아닙니다",
    errno.ENOSPC: "디스크에 남은 공간이 없습니다",
    errno.EDQUOT: "디스크 할당량을 다 썼습니다",
    errno.EROFS: "읽기 전용 디스크입니다",
    errno.EFBIG: "파일이 너무 큽니다",
    errno.ENAMETOOLONG: "파일 이름이 너무 깁니다",
    errno.ENOEXEC: "실행할 수 있는 형식이 아닙니다",
    errno.EMFILE: "열린 파일이 너무 많습니다",
    errno.EIO: "입출력 오류가 났습니다",
}
_LIBRARIES = {
    # pydantic
    r"Input should be a valid string.*": "문자열이어야 합니다",
    r"Input should be a valid integer.*": "정수여야 합니다",
    r"Input should be a (valid|finite) number.*": "숫자여야 합니다",
    r"Input should be a valid boolean.*": "true 또는 false여야 합니다",
    r"Input should be a valid (list|tuple).*": "목록이어야 합니다",
    r"Input should be a valid dictionary.*": "키와 값으로 된 표여야 합니다",
    # tomllib
    r"\(at line (\d+), column (\d+)\)": r"(\1번째 줄 \2번째 글자)",
    r"\(at end of document\)": "(파일 끝)",
    "Invalid statement": "읽을 수 없는 줄입니다",
    "Invalid value": "읽을 수 없는 값입니다",
    "Invalid hex value": "16진수가 올바르지 않습니다",
    "Invalid initial character for a key part": "키의 첫 글자로 쓸 수 없는 글자입니다",
    "Cannot overwrite a value": "같은 키가 두 번 나옵니다",
    "Cannot declare (.*) twice": r"\1 제목이 두 번 나옵니다",
    "Expected newline or end of document after a statement": "값 뒤에 다른 글자가 남아 있습니다",
    "Expected '=' after a key in a key/value pair": "키 뒤에 등호(=)가 없습니다",
    r"Expected '\]+' at the end of an? \w+ declaration": "제목의 대괄호가 닫히지 않았습니다",
    "Unclosed array": "목록의 대괄호가 닫히지 않았습니다",
    "Unclosed inline table": "중괄호가 닫히지 않았습니다",
    r"Unescaped '\\' in a string": "문자열 안에 역슬래시가 있습니다",
    "(Illegal|Found invalid) character": "쓸 수 없는 글자입니다:",
    # inspect
    "missing a required (?:keyword-only )?argument: (.*)": r"\1 인자가 빠졌습니다",
    "too many positional arguments": "받는 인자가 모자랍니다",
    # json and shlex
    r":? line (\d+) column (\d+) \(char \d+\)": r" (\1번째 줄 \2번째 글자)",
    "Expecting value": "값이 와야 합니다",
    "Expecting property name enclosed in double quotes": "큰따옴표로 감싼 키가 와야 합니다",
    "Expecting ('.') delimiter": r"\1 기호가 와야 합니다",
    "Invalid control character at": "제어 문자가 들어 있습니다",
    r"Invalid \\escape": "역슬래시 뒤의 글자가 올바르지 않습니다",
    "Unterminated string( starting at)?|No closing quotation": "따옴표가 닫히지 않았습니다",
    "No escaped character": "역슬래시 뒤에 글자가 없습니다",
}


def translated(said: Exception | str, phrases: Mapping[str, str] = _LIBRARIES) -> Words:
    """A library's message in both languages. `phrases` maps each English pattern to its Korean replacement."""
    english = words_of(said) if isinstance(said, Exception) else said
    if isinstance(english, Text):
        return english
    korean = english
    for pattern, replacement in phrases.items():
        korean = re.sub(pattern, replacement, korean, flags=re.MULTILINE)
    return Text(english, korean)


def reason_of(error: Exception) -> Words:
    """The reason for an error. An operating system's reason is translated, and comes without its number or path."""
    if isinstance(error, OSError) and error.strerror:
        return Text(error.strerror, _SYSTEM.get(error.errno or 0, error.strerror))
    return words_of(error)
