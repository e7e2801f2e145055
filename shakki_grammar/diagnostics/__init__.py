"""What is wrong with a text, where, and how to say so."""

from .escaping import printable as printable
from .escaping import quoted as quoted
from .excerpt import Location as Location
from .model import CorruptedChessFileError as CorruptedChessFileError
from .model import Diagnostic as Diagnostic
from .model import FormatError as FormatError
from .model import Related as Related
from .model import Span as Span
from .model import UnwritableError as UnwritableError
from .source import Source as Source
