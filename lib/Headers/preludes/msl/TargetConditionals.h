// The platform macros that shaders test. They describe a Mac, unless -D says otherwise.

#pragma once

#define TARGET_OS_MAC 1
#ifndef TARGET_OS_IOS
#define TARGET_OS_IOS 0
#endif
#ifndef TARGET_OS_TV
#define TARGET_OS_TV 0
#endif
#ifndef TARGET_OS_VISION
#define TARGET_OS_VISION 0
#endif
#ifndef TARGET_OS_MACCATALYST
#define TARGET_OS_MACCATALYST 0
#endif
#ifndef TARGET_OS_SIMULATOR
#define TARGET_OS_SIMULATOR 0
#endif
#ifndef TARGET_OS_IPHONE
#define TARGET_OS_IPHONE (TARGET_OS_IOS || TARGET_OS_TV || TARGET_OS_VISION)
#endif
#ifndef TARGET_OS_OSX
#define TARGET_OS_OSX (!TARGET_OS_IPHONE)
#endif
