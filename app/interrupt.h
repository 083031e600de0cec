/* Turns SIGINT and SIGTERM into a request to stop. Asking again a few seconds later ends the process at once. */
#ifndef BILLOW_INTERRUPT_H
#define BILLOW_INTERRUPT_H

void interrupt_catch(void);
bool interrupt_is_pending(void);

/* Dies by the pending signal, if there is one, so that the parent sees why and a shell loop stops too. */
void interrupt_deliver(void);

#endif
