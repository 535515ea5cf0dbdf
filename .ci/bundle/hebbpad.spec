# PyInstaller's recipe. build.py runs it in the folder that holds the icons.
import sys
from importlib.metadata import version
from pathlib import Path

import PyInstaller
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

import hebbpad

HERE = Path(SPECPATH)
WORK = Path(workpath).parents[1]
sys.path.append(SPECPATH)

import licences

# Of scipy only .mat files and eigsh are wanted. check.py fails if Hebbpad imports one of these.
UNUSED_SCIPY = "fft integrate interpolate ndimage optimize signal spatial special stats"
UNUSED_MODULES = [
    *(f"scipy.{name}" for name in (*UNUSED_SCIPY.split(), "sparse.csgraph")),
    *("PIL._avif", "PIL.AvifImagePlugin", "PySide6.QtNetwork", "pyqtgraph.examples"),
    *("pkg_resources", "setuptools", "pydoc_data", "readline", "ssl", "tkinter"),
    "_hashlib",  # hashlib has its own algorithms, without OpenSSL's 5 MB
]
UNUSED_FILES = (
    *("mpl-data/sample_data/", "/translations/"),
    *("opengl32sw", "libqgtk3", "egldeviceintegrations/", "plugins/generic/", "EglF", "libqeglfs"),
    *("libqvnc", "libqlinuxfb", "virtualkeyboard", "qpdf", "Qt6Network", "Qt6Qml", "Qt6Quick", "_fmm_core"),
)
# X11, glib and fontconfig must be the desktop's own. These are the ones that it may lack.
CARRIED_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in "cursor icccm image keysyms render-util shape util xkb".split()),
    *("libxkbcommon*", "libbz2*", "libffi*", "liblzma*"),
]

found = Analysis(
    [str(HERE / "start.py")],
    hiddenimports=[
        *collect_submodules("hebbpad"),
        *collect_submodules("chardet"),
    ],
    datas=[
        *collect_data_files("hebbpad.docs"),
        *collect_data_files("hebbpad.resources"),
        *collect_data_files("chardet"),
    ],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
)
if sys.platform == "linux":
    found.exclude_system_libraries(CARRIED_LIBRARIES)


def used(files):
    # An entry is (where it goes, where it is from or for a link where it leads, its kind).
    def paths(name, source, kind):
        return Path(name).as_posix() + (source if kind == "SYMLINK" else "")

    return [each for each in files if not any(part in paths(*each) for part in UNUSED_FILES)]


modules = PYZ(found.pure)
# matplotlib's hook would have it list the system's fonts afresh in every run.
*hooks, start = (each for each in found.scripts if each[0] != "pyi_rth_mplconfig")


def program(name, script, console):
    icon = str(WORK / "hebbpad.ico") if sys.platform == "win32" else None
    scripts = [*hooks, script]
    return EXE(modules, scripts, name=name, console=console, icon=icon, exclude_binaries=True)


programs = [program("hebbpad", start, console=True)]
if sys.platform != "linux":  # where a link will do
    programs.append(program("hebbpad-window", start, console=False))
# Its script is not analysed, so it has only what the others have. check.py removes it.
inspector = program("inspector", ("inspector", str(HERE / "inspector.py"), "PYSOURCE"), console=True)
contents = [used(found.binaries), used(found.datas)]


def others_files(entries):
    # Hebbpad's own files and those that this build makes need no licence. "-" is a mere folder.
    own = (HERE, Path(workpath), Path(hebbpad.__file__).parent)
    files = [Path(source) for _, source, kind in entries if kind != "SYMLINK" and source != "-"]
    return [file for file in files if not any(map(file.is_relative_to, own))]


shipped = others_files([*found.pure, *found.scripts, *contents[0], *contents[1]])
texts = WORK / "licences"
# Each program starts with PyInstaller's own code.
licences.gather([*shipped, Path(PyInstaller.__file__)], texts)
contents.append(Tree(str(texts), prefix="licences"))
COLLECT(*programs, inspector, *contents, name="hebbpad")

if sys.platform == "darwin":
    # The files that a double-click opens: each one's identifier, title and suffix.
    DOCUMENTS = [
        ("org.hebbpad.pad", "Hebbpad pad", "hebb"),
        ("org.hebbpad.handin", "Hebbpad hand-in", "handin"),
    ]
    BUNDLE(
        *programs,
        *contents,
        name="Hebbpad.app",
        icon=str(WORK / "hebbpad.icns"),
        bundle_identifier="org.hebbpad.Hebbpad",
        version=version("hebbpad"),
        info_plist={
            # PyInstaller might take these from the console program, and hide the app from the Dock.
            "CFBundleExecutable": "hebbpad-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": title,
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [identifier],
                }
                for identifier, title, _ in DOCUMENTS
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": identifier,
                    "UTTypeDescription": title,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [suffix]},
                }
                for identifier, title, suffix in DOCUMENTS
            ],
        },
    )
