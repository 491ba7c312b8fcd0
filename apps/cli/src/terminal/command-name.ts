/** How this user calls the program, for lines that they will copy. npm sets the variable for all that it starts. */
export const BATON = process.env.npm_command ? 'npx baton' : 'baton';
